; Also the second half of the C++ and Objective-C queries.
[(function_definition) (compound_statement) (for_statement)] @scope
; The parameters of a prototype bind nothing outside it.
(declaration (function_declarator) @scope)
(declaration (pointer_declarator (function_declarator) @scope))
[(field_declaration) (type_definition)] @scope

(call_expression function: (identifier) @call arguments: (_) @arguments)
(call_expression function: (field_expression argument: (_) @receiver field: (field_identifier) @call) arguments: (_) @arguments)

(field_declaration type: (_) @type declarator: [(field_identifier) @field (pointer_declarator declarator: (field_identifier) @field)])
(parameter_declaration type: (_) @type declarator: [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)])
(declaration type: (_) @type declarator: [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)])
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)] value: (_) @value))
(function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (identifier) @bind)))

(function_definition
  type: (_) @returns
  declarator: [
    (function_declarator declarator: (_) @function parameters: (_) @parameters)
    (pointer_declarator (function_declarator declarator: (_) @function parameters: (_) @parameters))
  ])
(function_definition !type declarator: (function_declarator declarator: (_) @function parameters: (_) @parameters))
