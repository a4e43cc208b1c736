[(function_definition) (macro_definition) (arrow_function_expression) (do_clause) (let_statement) (for_statement)] @scope
(assignment . [(call_expression) (where_expression) (typed_expression . (call_expression))]) @scope

(call_expression . [(identifier) @call (parametrized_type_expression . (identifier) @call)])
(call_expression . (field_expression value: (_) @receiver (identifier) @call .))
(broadcast_call_expression . [(identifier) @call (field_expression value: (_) @receiver (identifier) @call .)])
(macro_identifier (identifier) @call)
; A signature is written as a call.
(signature) @not.call
(assignment . [(call_expression) (where_expression) (typed_expression . (call_expression))] @not.call)

(signature
  [
    (call_expression (argument_list [(identifier) @bind (typed_expression . (identifier) @bind . (_)) (assignment . (identifier) @bind)]))
    (_ . (call_expression (argument_list [(identifier) @bind (typed_expression . (identifier) @bind . (_)) (assignment . (identifier) @bind)])))
  ])
(assignment
  .
  [
    (call_expression (argument_list [(identifier) @bind (typed_expression . (identifier) @bind . (_)) (assignment . (identifier) @bind)]))
    (where_expression . (call_expression (argument_list [(identifier) @bind (typed_expression . (identifier) @bind . (_)) (assignment . (identifier) @bind)])))
  ])
(function_definition (block (assignment . (identifier) @bind)))
(for_binding . (identifier) @bind)
(arrow_function_expression . [(identifier) @bind (argument_list (identifier) @bind)])

(type_head (binary_expression (operator) . [(identifier) @base @use.base (parametrized_type_expression . (identifier) @base @use.base)]))
[(using_statement) (import_statement) (export_statement)] @imports
(argument_list (assignment . (identifier) @not.use))
(quote_expression (identifier) @not.use)
(field_expression value: (_) @receiver (identifier) @use .)
(identifier) @use
