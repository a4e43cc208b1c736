[(function_definition) (function_declaration) (lambda_expression) (block) (case_clause) (for_expression)] @scope

(call_expression function: (identifier) @call)
(call_expression function: (field_expression value: (_) @receiver field: (_) @call))
(generic_function function: (identifier) @call)
(generic_function function: (field_expression value: (_) @receiver field: (_) @call))
(infix_expression left: (_) @receiver operator: (identifier) @call)
(instance_expression . [(type_identifier) @call (generic_type type: (type_identifier) @call)])

(class_parameter name: (_) @field type: (_) @type)
(template_body (val_definition pattern: (identifier) @field type: (_)? @type value: (_) @value))
(template_body (var_definition pattern: (identifier) @field type: (_)? @type value: (_) @value))
(val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)
(var_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)
(parameter name: (_) @bind type: (_) @type)
(binding name: (_) @bind type: (_)? @type)
(lambda_expression parameters: (identifier) @bind)
(typed_pattern pattern: (identifier) @bind type: (_) @type)
(case_class_pattern pattern: (identifier) @bind)
(enumerator . (identifier) @bind)

(function_definition name: (_) @function return_type: (_) @returns)
(function_declaration name: (_) @function return_type: (_) @returns)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)

(import_declaration) @module @import.tree
