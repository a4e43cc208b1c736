; What JavaScript and TypeScript share.
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function

; Both names of `a.x = a.y = function` span the whole statement, so that neither lies in the other.
(assignment_expression
  left: (member_expression) @path
  right: (assignment_expression right: [(arrow_function) (function_expression)])) @function
(assignment_expression
  right: (assignment_expression left: (member_expression) @path right: [(arrow_function) (function_expression)])) @function
(assignment_expression
  left: (member_expression) @path
  right: [(arrow_function) (function_expression) (generator_function)]
  (#match? @path "\\.prototype\\.")) @method
(assignment_expression
  left: [(member_expression) (identifier)] @path
  right: [(arrow_function) (function_expression) (generator_function)]) @function
(assignment_expression
  left: (member_expression) @_target
  right: [(function_expression name: (_) @name) @function (class name: (_) @name) @class]
  (#eq? @_target "module.exports"))
(assignment_expression
  left: (member_expression object: (identifier) @name property: (_) @_property)
  right: (object)
  (#eq? @_property "prototype")) @scope

; `defineGetter(req, "ip", function ip() {})`: a function that was given a name is worth finding by it.
(arguments (function_expression name: (_) @name) @function)

(program
  (lexical_declaration "const" (variable_declarator name: (identifier) @name value: (_) @_value) @constant)
  (#not-match? @_value "^require\\("))
(program
  (lexical_declaration "let" (variable_declarator name: (identifier) @name) @value))
(program
  (variable_declaration (variable_declarator name: (identifier) @name value: (_) @_value) @value)
  (#not-match? @_value "^require\\("))
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant))
(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @value))
(program
  (expression_statement (assignment_expression left: (member_expression) @path) @value)
  (#match? @path "^(module\\.)?exports\\.\\w+$"))

(decorator) @attribute
