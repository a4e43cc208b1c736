(method_declaration name: (_) @name body: (_)) @method
(method_declaration name: (_) @name !body) @prototype
(annotation_type_element_declaration name: (_) @name) @prototype
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(field_declaration
  (modifiers) @_modifiers
  declarator: (variable_declarator name: (_) @name)
  (#match? @_modifiers "static\\s+final|final\\s+static")) @constant

(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))
