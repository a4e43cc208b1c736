(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(method_elem name: (_) @name) @prototype
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(source_file (const_declaration (const_spec (identifier) @name) @constant) (#not-eq? @name "_"))
(source_file (var_declaration (var_spec (identifier) @name) @variable) (#not-eq? @name "_"))
(source_file (var_declaration (var_spec_list (var_spec (identifier) @name) @variable)) (#not-eq? @name "_"))
(field_declaration name: (_) @name) @field
