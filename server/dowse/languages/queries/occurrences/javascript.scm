(field_definition property: (_) @field value: (_)? @value)
(call_expression
  function: (member_expression object: (call_expression function: (import)) @value)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . (identifier) @bind))))
(call_expression
  function: (member_expression object: (call_expression function: (import)) @from)
  arguments: (arguments
    . (arrow_function
      parameters: (formal_parameters
        . (object_pattern [(shorthand_property_identifier_pattern) @bind (pair_pattern key: (_) @key value: (identifier) @bind)])))))
(formal_parameters (identifier) @bind)
(assignment_pattern left: (identifier) @bind)
(class_heritage (_) @base)
(class_heritage [(identifier) @use.base (member_expression property: (_) @use.base)])
