(function_declaration name: (method_index_expression) @path) @method
(function_declaration name: (_) @path) @function
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @path)
  (expression_list . value: (function_definition))) @function
(field name: (identifier) @name value: (function_definition)) @function
(chunk
  [
    (assignment_statement (variable_list . name: [(identifier) (dot_index_expression)] @path) (expression_list) @_value)
    (variable_declaration (assignment_statement (variable_list . name: (_) @path) (expression_list) @_value))
  ] @value
  (#not-match? @_value "^require\\b"))
