[(block) (function_expression) (lambda_expression) (declaration) (for_statement)] @scope
(_ [(method_signature) (function_signature)] @scope . (function_body) @scope.end)

; A chain is a flat run of selectors.
(_ [(identifier) (super)] @call . (selector (argument_part)))
(_ (selector (_ (identifier) @call)) @link . (selector (argument_part)))
(_ (unconditional_assignable_selector (identifier) @call) @link . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @call) . (argument_part)) @link
(new_expression (type_identifier) @receiver (identifier) @call)
(new_expression (type_identifier) @call . [(type_arguments) (arguments)])
(const_object_expression (type_identifier) @receiver (identifier) @call)
(const_object_expression (type_identifier) @call . [(type_arguments) (arguments)])

(declaration (type_identifier) @type (initialized_identifier_list (initialized_identifier . (identifier) @field)))
(initialized_identifier . (identifier) @field . (identifier) @type . (selector (argument_part)) .)
(initialized_variable_definition (type_identifier) @type name: (_) @bind)
(initialized_variable_definition name: (_) @bind value: (identifier) @type . (selector (argument_part)) . (#match? @type "^_?[A-Z]"))
(initialized_variable_definition name: (_) @bind value: [(new_expression) (const_object_expression)] @value)
(initialized_variable_definition name: (_) @bind)
(formal_parameter (type_identifier) @type (identifier) @bind)
(formal_parameter (identifier) @bind)

(function_signature (type_identifier) @returns name: (_) @function)
(superclass (type_identifier) @base)
(mixins (type_identifier) @base)
(interfaces (type_identifier) @base)
