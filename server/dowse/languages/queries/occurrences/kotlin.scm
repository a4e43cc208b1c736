[(function_declaration) (secondary_constructor) (lambda_literal) (anonymous_function) (for_statement) (catch_block)] @scope

; Arguments are counted only where no lambda follows the list.
(call_expression . (simple_identifier) @call (call_suffix (value_arguments) @arguments .))
(call_expression . (simple_identifier) @call)
(call_expression . (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @call)) (call_suffix (value_arguments) @arguments .))
(call_expression . (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @call)))
(infix_expression . (_) @receiver . (simple_identifier) @call . (_) .)
(constructor_invocation (user_type (type_identifier) @call .))

(class_parameter (simple_identifier) @field . [(user_type) (nullable_type)] @type)
(class_body (property_declaration (variable_declaration (simple_identifier) @field . (_) @type)))
(class_body (property_declaration (variable_declaration (simple_identifier) @field) "=" . (_) @value))
(variable_declaration (simple_identifier) @bind . (_) @type)
(property_declaration (variable_declaration (simple_identifier) @bind) "=" . (_) @value) @declaration
(for_statement (variable_declaration (simple_identifier) @bind) . (_) @each)
(variable_declaration (simple_identifier) @bind)
(parameter (simple_identifier) @bind . (_) @type)

(function_declaration (simple_identifier) @function (function_value_parameters) @parameters . [(user_type) (nullable_type)] @returns)
(function_declaration (simple_identifier) @function (function_value_parameters) @parameters)
(function_body "=" . (call_expression) @returned)
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation (user_type) @base)])

(import_header (identifier) @module (import_alias (type_identifier) @alias))
(import_header (identifier) @module .)
