[
  (function_declaration) (secondary_constructor) (lambda_literal) (anonymous_function) (for_statement) (catch_block)
  (class_declaration) (anonymous_initializer) (getter) (setter) (control_structure_body) (when_expression) (function_type)
] @scope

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
(source_file (property_declaration (variable_declaration (simple_identifier) @bind . (_) @type)))
(source_file (property_declaration (variable_declaration (simple_identifier) @bind) "=" . (_) @value))
(statements (property_declaration (variable_declaration (simple_identifier) @bind . (_) @type)) @declaration)
(statements (property_declaration (variable_declaration (simple_identifier) @bind) "=" . (_) @value) @declaration)
(statements (property_declaration (variable_declaration (simple_identifier) @bind)) @declaration)
(for_statement (variable_declaration (simple_identifier) @bind) . (_) @each @declaration)
(lambda_parameters (variable_declaration (simple_identifier) @bind (_)? @type))
(multi_variable_declaration (variable_declaration (simple_identifier) @bind))
(when_subject (variable_declaration (simple_identifier) @bind))
(catch_block (simple_identifier) @bind . (_) @type)
(parameter_with_optional_type (simple_identifier) @bind)
(type_parameter (type_identifier) @generic (user_type)? @type)
(parameter (simple_identifier) @bind . (_) @type)

(function_declaration (simple_identifier) @function (function_value_parameters) @parameters . [(user_type) (nullable_type)] @returns)
(function_declaration (simple_identifier) @function (function_value_parameters) @parameters)
(function_body "=" . (call_expression) @returned)
([(class_declaration (delegation_specifier) @base) (object_declaration (delegation_specifier) @base) (companion_object (delegation_specifier) @base)])
(object_literal . (delegation_specifier) @extended (class_body (function_declaration (simple_identifier) @anonymous)))
(function_declaration (modifiers (visibility_modifier "private")) (simple_identifier) @fixed)

(import_header (identifier) @module (import_alias (type_identifier) @alias))
(import_header (identifier) @module (wildcard_import) @import.all)
; A comment after the last import is a part of it.
((import_header (identifier) @module) @_header (#match? @_header "^import\\s+[\\w.`]+\\s*(;|\\n|/|$)"))
(package_header (identifier) @namespace)
(source_file
  [
    (function_declaration (modifiers) @_modifiers (simple_identifier) @private)
    (property_declaration (modifiers) @_modifiers (variable_declaration) @private)
    (class_declaration (modifiers) @_modifiers (type_identifier) @private)
  ]
  (#match? @_modifiers "\\bprivate\\b"))

(function_declaration (receiver_type) @extended (simple_identifier) @extension)
(property_declaration (receiver_type) @extended (variable_declaration (simple_identifier) @extension))

(directly_assignable_expression . (simple_identifier) @use.write .)
(directly_assignable_expression (navigation_suffix (simple_identifier) @use.write) @link .)
(postfix_expression [(simple_identifier) @use.write (navigation_expression (navigation_suffix (simple_identifier) @use.write))] ["++" "--"])
(prefix_expression ["++" "--"] [(simple_identifier) @use.write (navigation_expression (navigation_suffix (simple_identifier) @use.write))])
(delegation_specifier
  [
    (user_type (type_identifier) @use.base)
    (constructor_invocation (user_type (type_identifier) @use.base))
    (explicit_delegation (user_type (type_identifier) @use.base))
  ])
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @use))
(directly_assignable_expression (navigation_suffix (simple_identifier) @use) @link)
(callable_reference (type_identifier) @receiver (simple_identifier) @use)
(user_type (type_identifier) @receiver . (type_identifier) @use.type)
; The label of an argument names a property if the call makes or copies an object.
(call_expression
  . [(simple_identifier) @_callee @receiver (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @_callee))]
  (call_suffix (value_arguments (value_argument . (simple_identifier) @use.write "=")))
  (#match? @_callee "^([A-Z]|copy$)"))
(value_argument . (simple_identifier) @label "=")
(import_header) @imports
(identifier (simple_identifier) @not.use . (simple_identifier) (#match? @not.use "^[a-z]"))
(package_header (identifier (simple_identifier) @not.use))
(class_parameter (simple_identifier) @not.use)
(type_identifier) @use.type
([(simple_identifier) (interpolated_identifier)] @use (#not-eq? @use "it"))
