; Comes before c.scm.
[(lambda_expression) (for_range_loop) (catch_clause) (template_parameter_list)] @scope

(call_expression function: (template_function name: (identifier) @call) arguments: (_) @arguments)
(call_expression function: (field_expression argument: (_) @receiver field: (template_method name: (_) @call)) arguments: (_) @arguments)
; A qualified name nests to the right, and its last qualifier says the most.
(call_expression
  function: [
    (qualified_identifier scope: (_)? @receiver name: [(identifier) @call (template_function name: (_) @call)])
    (qualified_identifier name: (qualified_identifier scope: (_) @receiver name: [(identifier) @call (template_function name: (_) @call)]))
    (qualified_identifier
      name: (qualified_identifier name: (qualified_identifier scope: (_) @receiver name: [(identifier) @call (template_function name: (_) @call)])))
  ]
  arguments: (_) @arguments)
(new_expression type: [(type_identifier) @call (template_type name: (_) @call) (qualified_identifier scope: (_) @receiver name: (type_identifier) @call)])
(declaration type: (type_identifier) @call declarator: (init_declarator value: (argument_list) @arguments))

; `Cart cart(items);` reads like a prototype, which a block rarely holds.
(compound_statement (declaration type: (type_identifier) @call declarator: (function_declarator parameters: (_) @arguments)))
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @field))
(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @bind))
(optional_parameter_declaration type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)])
(declaration type: (_) @type declarator: (init_declarator declarator: (reference_declarator (identifier) @bind) value: (_) @value))
(for_range_loop type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)] right: (_) @each)

(function_definition type: (_) @returns declarator: (reference_declarator (function_declarator declarator: (_) @function parameters: (_) @parameters)))
(field_declaration type: (_) @returns declarator: (function_declarator declarator: (_) @function parameters: (_) @parameters))
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)
