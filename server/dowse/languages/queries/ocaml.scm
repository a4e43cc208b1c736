; A doc comment that follows an item with no blank line between them is that item's.
((value_specification [(value_name) @name (parenthesized_operator (_) @name)] (function_type)) @prototype . (comment) @end @docstring (#match? @end "^\\(\\*\\*\\s"))
((value_specification [(value_name) @name (parenthesized_operator (_) @name)]) @variable . (comment) @end @docstring (#match? @end "^\\(\\*\\*\\s"))
((external [(value_name) @name (parenthesized_operator (_) @name)]) @function . (comment) @end @docstring (#match? @end "^\\(\\*\\*\\s"))
((type_definition (type_binding name: (type_constructor) @name) @type .) . (comment) @end @docstring (#match? @end "^\\(\\*\\*\\s"))
((exception_definition (constructor_declaration (constructor_name) @name)) @type . (comment) @end @docstring (#match? @end "^\\(\\*\\*\\s"))

(value_specification [(value_name) @name (parenthesized_operator (_) @name)] (function_type)) @prototype
(value_specification [(value_name) @name (parenthesized_operator (_) @name)]) @variable
(external [(value_name) @name (parenthesized_operator (_) @name)]) @function
(let_binding pattern: [(value_name) @name (parenthesized_operator (_) @name)] . (parameter)) @function
(let_binding pattern: [(value_name) @name (parenthesized_operator (_) @name)] body: [(fun_expression) (function_expression)]) @function
(structure (value_definition (let_binding pattern: [(value_name) @name (parenthesized_operator (_) @name)]) @variable))

(type_binding name: (type_constructor) @name) @type
(exception_definition (constructor_declaration (constructor_name) @name)) @type
(variant_declaration (constructor_declaration (constructor_name) @name) @enum_member)
(field_declaration (field_name) @name) @field
(module_binding . (module_name) @name) @module
(module_type_definition (module_type_name) @name) @interface
(class_binding (class_name) @name) @class
(class_type_binding (class_type_name) @name) @interface
(method_definition (method_name) @name) @method
(method_specification (method_name) @name) @method
(instance_variable_definition (instance_variable_name) @name) @field
