[(function_declaration) (function_definition) (for_statement)] @scope

(function_call name: (identifier) @call (#not-eq? @call "require"))
(function_call name: (dot_index_expression table: (_) @receiver field: (_) @call))
(function_call name: (method_index_expression table: (_) @receiver method: (_) @call))

(variable_declaration (assignment_statement (variable_list . name: (identifier) @bind) (expression_list . value: (_) @value)))
(variable_declaration (assignment_statement (variable_list name: (identifier) @bind)))
(variable_declaration (variable_list name: (identifier) @bind))
(for_numeric_clause name: (identifier) @bind)
(parameters name: (identifier) @bind)
(for_generic_clause (variable_list name: (identifier) @bind))

(assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list
    . value: [
      (function_call name: (identifier) @_loader arguments: (arguments (string) @module))
      (dot_index_expression
        table: (function_call name: (identifier) @_loader arguments: (arguments (string) @module)) field: (_) @imported)
    ])
  (#eq? @_loader "require"))
(chunk (return_statement (expression_list . (identifier) @exported)))

(assignment_statement (variable_list name: (dot_index_expression field: (_) @use.write)))
(block (assignment_statement (variable_list name: (identifier) @use.write)))
(dot_index_expression table: (_) @receiver field: (_) @use)
((field . name: (identifier) @not.use) @_field (#not-match? @_field "^\\["))
[(goto_statement (identifier) @not.use) (label_statement (identifier) @not.use)]
((identifier) @use (#not-eq? @use "self"))
