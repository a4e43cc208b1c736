[(function_declaration) (function_definition) (for_statement)] @scope

(function_call name: (identifier) @call (#not-eq? @call "require"))
(function_call name: (dot_index_expression table: (_) @receiver field: (_) @call))
(function_call name: (method_index_expression table: (_) @receiver method: (_) @call))

(variable_declaration (assignment_statement (variable_list . name: (identifier) @bind) (expression_list . value: (_) @value)))
(variable_declaration (assignment_statement (variable_list name: (identifier) @bind)))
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
