[(function_declaration) (protocol_function_declaration) (init_declaration) (subscript_declaration) (computed_property) (lambda_literal) (for_statement)] @scope

; A subscript has the same nodes as a call.
(call_expression . (simple_identifier) @call (call_suffix) @_suffix (#not-match? @_suffix "^\\[") (#not-eq? @call "defer"))
(call_expression
  . (navigation_expression target: (_) @receiver suffix: (navigation_suffix suffix: (simple_identifier) @call))
  (call_suffix) @_suffix
  (#not-match? @_suffix "^\\["))
; The grammar reads `a + f(x)` as a call of `a + f`.
(call_expression
  . [(prefix_expression (bang) target: (simple_identifier) @call) (_ rhs: (simple_identifier) @call)]
  (call_suffix) @_suffix
  (#not-match? @_suffix "^\\["))
; The type before a leading dot is implied, so the receiver is unknown.
(call_expression . (prefix_expression "." @receiver target: (simple_identifier) @call))
(constructor_expression constructed_type: (user_type (type_identifier) @call))

(class_body (property_declaration name: (pattern (simple_identifier) @field) (type_annotation) @type))
(class_body (property_declaration name: (pattern (simple_identifier) @field) value: (_) @value))
(statements (property_declaration name: (pattern (simple_identifier) @bind) (type_annotation) @type))
(statements (property_declaration name: (pattern (simple_identifier) @bind) value: (_) @value) @declaration)
(source_file (property_declaration name: (pattern (simple_identifier) @bind) value: (_) @value))
(parameter (simple_identifier) @bind . ":" (_) @type .)
(lambda_parameter . (simple_identifier) @bind)
(for_statement item: (pattern (simple_identifier) @bind) collection: (_) @each)
(guard_statement bound_identifier: (_) @bind . "=" . (_) @value)
(if_statement bound_identifier: (_) @bind . "=" . (_) @value)

(function_declaration name: (simple_identifier) @function "->" . (_) @returns)
(class_declaration name: (_) @owner (inheritance_specifier) @base)
(protocol_declaration (inheritance_specifier) @base)
