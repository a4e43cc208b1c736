[(method) (singleton_method) (block) (do_block) (lambda)] @scope

; To assign to `cart.total` is to call `total=`.
(assignment left: (call receiver: (_) @receiver method: (identifier) @not.call @use.write @setter))
(operator_assignment left: (call receiver: (_) @receiver method: (identifier) @setter))
(call receiver: (_) @receiver method: [(identifier) (constant)] @call)
(call !receiver method: [(identifier) (constant)] @call)
; A lone name is a call unless a variable has it.
(body_statement (identifier) @call @call.unbound)
(block_body (identifier) @call @call.unbound)
(then (identifier) @call @call.unbound)
(else (identifier) @call @call.unbound)
(argument_list (identifier) @call @call.unbound)
(interpolation (identifier) @call @call.unbound)
(call receiver: (identifier) @call @call.unbound)
(assignment right: (identifier) @call @call.unbound)
(operator_assignment right: (identifier) @call @call.unbound)
(binary (identifier) @call @call.unbound)
(unary (identifier) @call @call.unbound)
(pair value: (identifier) @call @call.unbound)
(element_reference (identifier) @call @call.unbound)
(conditional (identifier) @call @call.unbound)
(if condition: (identifier) @call @call.unbound)
(unless condition: (identifier) @call @call.unbound)
(if_modifier (identifier) @call @call.unbound)
(unless_modifier (identifier) @call @call.unbound)
([
  (array (identifier) @call @call.unbound) (parenthesized_statements (identifier) @call @call.unbound)
  (splat_argument (identifier) @call @call.unbound) (hash_splat_argument (identifier) @call @call.unbound)
  (block_argument (identifier) @call @call.unbound) (case value: (identifier) @call @call.unbound)
  (elsif condition: (identifier) @call @call.unbound) (while condition: (identifier) @call @call.unbound)
  (begin (identifier) @call @call.unbound) (ensure (identifier) @call @call.unbound)
  (range (identifier) @call @call.unbound) (right_assignment_list (identifier) @call @call.unbound)
  (optional_parameter value: (identifier) @call @call.unbound) (keyword_parameter value: (identifier) @call @call.unbound)
  (when (pattern (identifier) @call @call.unbound)) (rescue_modifier (identifier) @call @call.unbound)
  (while_modifier (identifier) @call @call.unbound) (until_modifier (identifier) @call @call.unbound)
  (until condition: (identifier) @call @call.unbound) (do (identifier) @call @call.unbound)
  (program (identifier) @call @call.unbound) (in (identifier) @call @call.unbound)
  (case_match value: (identifier) @call @call.unbound) (scope_resolution scope: (identifier) @call @call.unbound)
  (method body: (identifier) @call @call.unbound) (pair key: (hash_key_symbol) @call @call.unbound !value)
])

; Methods that are named by a symbol, to be called now or by a framework.
(call !receiver method: (identifier) @_hook arguments: (argument_list (simple_symbol) @call @symbol) @passed
  (#match? @_hook "^((skip_|prepend_|append_)?(before|after|around)_\\w+|validate|helper_method)$"))
(call
  !receiver
  method: (identifier) @_hook
  arguments: (argument_list (pair key: (_) @_option value: [(simple_symbol) @call @symbol (array (simple_symbol) @call @symbol)])) @passed
  (#match? @_hook "(before|after|around)_|^validate|^(rescue_from|protect_from_forgery|layout)$")
  (#any-of? @_option "if" "unless" "with" ":if" ":unless" ":with"))
(call receiver: (_)? @receiver method: (identifier) @_sender arguments: (argument_list . (simple_symbol) @call @symbol)
  (#any-of? @_sender "send" "public_send" "__send__" "try" "try!"))
; A delegate calls its namesake on an object whose type is not known.
(call !receiver method: (identifier) @_maker arguments: (argument_list (simple_symbol) @call @symbol . "," @receiver) @passed
  (#eq? @_maker "delegate"))
(block_argument "&" @receiver (simple_symbol) @call @symbol) @passed

(assignment left: (instance_variable) @field right: (_) @value)
(operator_assignment left: (instance_variable) @field right: (_) @value)
(assignment left: (identifier) @bind right: (_) @value) @declaration
(operator_assignment left: (identifier) @bind)
(left_assignment_list (identifier) @bind)
(method_parameters [(identifier) @bind (_ name: (identifier) @bind)])
(block_parameters [(identifier) @bind (_ name: (identifier) @bind)])
(lambda_parameters [(identifier) @bind (_ name: (identifier) @bind)])
(destructured_parameter (identifier) @bind)
(exception_variable (identifier) @bind)
(for pattern: (identifier) @bind)
[(destructured_left_assignment (identifier) @bind) (rest_assignment (identifier) @bind) (splat_parameter name: (_) @bind)]
[(array_pattern (identifier) @bind) (as_pattern name: (_) @bind) (in_clause pattern: (identifier) @bind)]
(keyword_pattern [key: (hash_key_symbol) @bind value: (identifier) @bind] .)

(method body: (body_statement (call) @returned .))
(singleton_method body: (body_statement (call) @returned .))
(call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @base)
  (#any-of? @_mixin "include" "prepend" "extend"))
(superclass [(constant) (scope_resolution)] @base)
; Any class or module may be opened again.
[(class name: (_) @declared) (module name: (_) @declared)]

(assignment left: [(instance_variable) (class_variable)] @use.write)
(operator_assignment left: [(instance_variable) (class_variable)] @use.write)
(left_assignment_list (instance_variable) @use.write)
(superclass [(constant) @use.base (scope_resolution name: (_) @use.base)])
(call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) @use.base (scope_resolution name: (_) @use.base)])
  (#any-of? @_mixin "include" "prepend" "extend"))
(scope_resolution scope: (_) @receiver name: (constant) @use)
(call receiver: (_)? @receiver method: (identifier) @_taker arguments: (argument_list (simple_symbol) @use @symbol)
  (#match? @_taker "^((public_|instance_)?method|respond_to\\?|alias_method|private|public|protected|module_function|private_(class_method|constant))$"))
(call !receiver method: (identifier) @_hook arguments: (argument_list (pair key: (_) @_option value: [(simple_symbol) @use @symbol (array (simple_symbol) @use @symbol)]))
  (#match? @_hook "_(action|filter)$")
  (#any-of? @_option "only" "except" ":only" ":except"))
(alias alias: [(identifier) @use (simple_symbol) @use @symbol])
[(constant) (instance_variable) (class_variable)] @use
