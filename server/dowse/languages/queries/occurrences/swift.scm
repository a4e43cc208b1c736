[(function_declaration) (protocol_function_declaration) (init_declaration) (subscript_declaration) (computed_property) (lambda_literal) (for_statement)] @scope
[(class_declaration) (if_statement) (while_statement) (switch_entry) (catch_block) (willset_didset_block)] @scope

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
(lambda_parameter name: (simple_identifier) @bind)
(for_statement item: (pattern (simple_identifier) @bind) collection: (_) @each)
(guard_statement bound_identifier: (_) @bind . "=" . (_) @value @declaration)
(if_statement bound_identifier: (_) @bind . "=" . (_) @value @declaration)
(while_statement bound_identifier: (_) @bind . "=" . (_) @value @declaration)
(parameter name: (simple_identifier) @bind)
(statements (property_declaration name: (pattern (simple_identifier) @bind)))
(pattern (pattern . (simple_identifier) @bind .))
(pattern (pattern (value_binding_pattern) . (simple_identifier) @bind .))
(switch_pattern (pattern bound_identifier: (_) @bind))
(catch_block error: (pattern bound_identifier: (_) @bind))
(type_parameter . (type_identifier) @generic (user_type)? @type)

(function_declaration name: (simple_identifier) @function "->" . (_) @returns)
(class_declaration name: (_) @owner (inheritance_specifier) @base)
(protocol_declaration (inheritance_specifier) @base)
(source_file
  [
    (function_declaration (modifiers) @_modifiers name: (simple_identifier) @private)
    (property_declaration (modifiers) @_modifiers name: (_) @private)
    (class_declaration (modifiers) @_modifiers name: (type_identifier) @private)
  ]
  (#match? @_modifiers "private\\b([^(]|$)"))

(class_declaration
  declaration_kind: "extension"
  name: (_) @extended
  body: (_ [(function_declaration name: (simple_identifier) @extension) (property_declaration name: (pattern (simple_identifier) @extension))]))

(directly_assignable_expression [(simple_identifier) @use.write (navigation_expression suffix: (navigation_suffix suffix: (_) @use.write))])
(inheritance_specifier (user_type (type_identifier) @use.base))
(navigation_expression target: (_) @receiver suffix: (navigation_suffix suffix: (simple_identifier) @use))
(prefix_expression "." @receiver target: (simple_identifier) @use)
(pattern (user_type) @receiver . "." . (simple_identifier) @use)
(pattern "." @receiver . (simple_identifier) @use)
[(if_statement "." @receiver . (simple_identifier) @use) (guard_statement "." @receiver . (simple_identifier) @use)]
(user_type (type_identifier) @receiver . (type_identifier) @use.type)
; The labels of a memberwise initialiser are the names of properties.
(call_expression
  . (simple_identifier) @receiver
  (call_suffix (value_arguments (value_argument name: (value_argument_label (simple_identifier) @use.write))))
  (#match? @receiver "^[A-Z]"))
(call_expression
  . (prefix_expression "." @receiver target: (simple_identifier) @_maker)
  (call_suffix (value_arguments (value_argument name: (value_argument_label (simple_identifier) @use.write))))
  (#eq? @_maker "init"))
(value_argument_label (simple_identifier) @label)
[(parameter external_name: (_) @not.use) (enum_type_parameters (simple_identifier) @not.use) (tuple_type_item name: (simple_identifier) @not.use)]
[(tuple_expression name: (simple_identifier) @not.use) (import_declaration) @no.uses]
; A property wrapper gives `$total` and `_total` beside `total`.
((simple_identifier) @use @accessor (#match? @use "^[$_][a-z]"))
((type_identifier) @use.type (#not-eq? @use.type "Self"))
((simple_identifier) @use (#not-match? @use "^(\\$\\d|Self$)"))
