[
  (method_declaration) (constructor_declaration) (local_function_statement) (operator_declaration) (indexer_declaration)
  (delegate_declaration) (lambda_expression) (anonymous_method_expression) (block) (foreach_statement) (catch_clause)
  (field_declaration) (record_declaration) (class_declaration)
] @scope

(invocation_expression function: [(identifier) @call (generic_name (identifier) @call)] arguments: (_) @arguments (#not-eq? @call "nameof"))
(invocation_expression
  function: (member_access_expression expression: _ @receiver name: [(identifier) @call (generic_name (identifier) @call)])
  arguments: (_) @arguments)
(conditional_access_expression
  condition: (_) @receiver
  (invocation_expression
    function: (member_binding_expression name: [(identifier) @call (generic_name (identifier) @call)]) arguments: (_) @arguments))
(invocation_expression function: (member_binding_expression "." @receiver name: [(identifier) @call (generic_name (identifier) @call)]))
(object_creation_expression
  type: [
    (identifier) @call
    (generic_name (identifier) @call)
    (qualified_name qualifier: (_) @receiver name: [(identifier) @call (generic_name (identifier) @call)])
  ]
  arguments: (_)? @arguments)
(constructor_initializer ["base" "this"] @call (argument_list) @arguments)

(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @field)))
(property_declaration type: (_) @type name: (_) @field)
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @field)))
(variable_declaration type: (_) @type (variable_declarator name: (_) @bind "=" . (_) @value))
(variable_declaration type: (_) @type (variable_declarator name: (_) @bind))
(parameter type: (_)? @type name: (_) @bind)
(implicit_parameter) @bind
(foreach_statement type: (_) @type left: (identifier) @bind right: (_) @each)
(declaration_pattern type: (_) @type name: (_) @bind)
(declaration_expression type: (_) @type name: (_) @bind)
(catch_declaration type: (_) @type name: (_) @bind)

; An extension method is called with or without its first argument, so its parameters are not counted.
(method_declaration returns: (_) @returns name: (_) @function parameters: (_) @_list (#match? @_list "^\\(\\s*this\\s"))
(method_declaration returns: (_) @returns name: (_) @function parameters: (_) @parameters)
(constructor_declaration name: (_) @function parameters: (_) @parameters)
(base_list [(identifier) (generic_name) (qualified_name)] @base)
