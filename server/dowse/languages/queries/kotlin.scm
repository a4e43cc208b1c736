(function_declaration (receiver_type)? @owner (simple_identifier) @name (function_body)) @function
(function_declaration (simple_identifier) @name) @prototype
(secondary_constructor "constructor" @name) @method
(class_declaration "interface" (type_identifier) @name) @interface
(class_declaration "enum" (type_identifier) @name) @enum
(class_declaration (type_identifier) @name) @class
(object_declaration (type_identifier) @name) @class
(type_alias (type_identifier) @name) @type
(source_file (property_declaration (receiver_type)? @owner (variable_declaration (simple_identifier) @name)) @value)
(class_body
  (property_declaration (variable_declaration (simple_identifier) @name)) @constant
  (#match? @name "^[A-Z]"))

; A line of annotations, as the language's record rewrites it.
(source_file (prefix_expression) @attribute (#match? @attribute "^[!@]"))

(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @field)
(enum_class_body (property_declaration (variable_declaration (simple_identifier) @name)) @field)
(class_parameter (binding_pattern_kind) (simple_identifier) @name) @field
(enum_entry (simple_identifier) @name) @enum_member
