(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @prototype
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(given_definition name: (_) @name) @constant
(template_body (val_definition pattern: (identifier) @name) @constant)
(compilation_unit (val_definition pattern: (identifier) @name) @constant)

(template_body [(var_definition pattern: (identifier) @name) (val_declaration name: (_) @name) (var_declaration name: (_) @name)] @field)
(class_parameter name: (_) @name) @field
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @enum_member
