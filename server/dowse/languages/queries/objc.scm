; A method goes by the first part of its selector.
(method_definition (method_type) . (identifier) @name) @method
(method_declaration (method_type) . (identifier) @name) @prototype
(class_interface "@interface" . (identifier) @name "(") @scope
(class_implementation "@implementation" . (identifier) @name "(") @scope
(class_interface "@interface" . (identifier) @name) @class
(class_implementation "@implementation" . (identifier) @name) @class
(protocol_declaration "@protocol" . (identifier) @name) @interface
(property_declaration
  (struct_declaration
    (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)]))) @variable

(instance_variable
  (struct_declaration (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)]))) @field
