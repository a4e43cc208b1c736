(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @module
(function_signature name: (_) @name) @prototype
(abstract_method_signature name: (_) @name) @prototype
(interface_body (method_signature name: (_) @name) @prototype)
(class_body (method_signature name: (_) @name) @prototype)
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
(public_field_definition "static" name: (_) @name) @value
; A field that wraps a function, as in `save = debounce(() => {})`, is called as a method is.
(public_field_definition
  name: (_) @name value: (call_expression arguments: (arguments [(arrow_function) (function_expression)]))) @function
(public_field_definition name: (_) @name) @field
(property_signature name: (property_identifier) @name) @field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @field @assigned
(enum_body name: (property_identifier) @name @enum_member)
(enum_assignment name: (property_identifier) @name) @enum_member
(ambient_declaration (lexical_declaration "const" (variable_declarator name: (identifier) @name)) @constant)
