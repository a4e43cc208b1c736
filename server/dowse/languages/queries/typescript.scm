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
