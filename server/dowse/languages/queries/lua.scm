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

; The keys of a table that a file keeps. Those of other tables belong to nothing that has a name.
(chunk
  [
    (assignment_statement (expression_list . value: (table_constructor (field . name: (identifier) @name) @field)))
    (variable_declaration
      (assignment_statement (expression_list . value: (table_constructor (field . name: (identifier) @name) @field))))
  ])
(variable_list name: (dot_index_expression table: (identifier) @_self field: (_) @name) @field @assigned (#eq? @_self "self"))
