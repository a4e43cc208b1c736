(function_declaration name: (simple_identifier) @name) @function
(function_declaration name: _ @name (#match? @name "^[-+*/%<>=!&|^~?.]+$")) @function
(init_declaration "init" @name body: (_)) @method
(init_declaration "init" @name !body) @prototype
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name) @method
(protocol_function_declaration name: (simple_identifier) @name) @prototype
(class_declaration declaration_kind: "extension" name: (_) @path) @scope
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_)) @variable
(property_declaration
  (modifiers (property_modifier "static"))
  (value_binding_pattern "let")
  name: (pattern (simple_identifier) @name)) @constant
(source_file (property_declaration (value_binding_pattern "let") name: (pattern (simple_identifier) @name)) @constant)

(class_body (property_declaration name: (pattern (simple_identifier) @name)) @field)
(enum_class_body (property_declaration name: (pattern (simple_identifier) @name)) @field)
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @field
(enum_entry name: (simple_identifier) @name) @enum_member
