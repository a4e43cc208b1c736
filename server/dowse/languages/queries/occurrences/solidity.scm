[
  (function_definition) (modifier_definition) (constructor_definition) (fallback_receive_definition) (block_statement)
  (for_statement) (try_statement) (catch_clause) (yul_block)
] @scope

; The grammar reads `a + b.f(x)` as `(a + b).f(x)`, and `a + f(x)` as `(a + f)(x)`.
(call_expression
  function: (expression
    (member_expression
      object: (expression [(binary_expression right: (_) @receiver) (unary_expression argument: (_) @receiver)])
      property: (_) @call)))
(call_expression
  function: (expression
    [
      (identifier) @call
      (member_expression object: (_) @receiver property: (_) @call)
      (binary_expression right: (expression (identifier) @call))
      (unary_expression argument: (expression (identifier) @call))
      (struct_expression type: (expression (member_expression object: (_) @receiver property: (_) @call)))
    ]))
(new_expression name: (type_name (user_defined_type (identifier) @call .)))
(emit_statement name: (expression [(identifier) @call (member_expression object: (_) @receiver property: (_) @call)]))
(revert_statement error: (expression [(identifier) @call (member_expression object: (_) @receiver property: (_) @call)]))
(modifier_invocation (identifier) @call)

(state_variable_declaration type: (_) @type name: (_) @field)
(struct_member type: (_) @type name: (_) @field)
(variable_declaration_statement (variable_declaration type: (_) @type name: (_) @bind)) @declaration
(variable_declaration type: (_) @type name: (_) @bind)
(parameter type: (_) @type name: (_) @bind)
(yul_variable_declaration left: (yul_identifier (identifier) @bind))

(function_definition name: (_) @function return_type: (_ . (parameter type: (_) @returns) .))
(inheritance_specifier ancestor: (_) @base)
(import_directive source: (_) @opened)
(import_directive import_name: (_) @imported . alias: (_) @alias source: (_) @module)
(import_directive !import_name alias: (_) @alias source: (_) @module)
(import_directive source: (_) @module alias: (_) @alias)
; `using Library for Type` makes a library's functions members of the type of their first parameter.
(library_declaration body: (_ (function_definition name: (_) @extension . (parameter type: (_) @extended))))
(source_file (function_definition name: (_) @extension . (parameter type: (_) @extended)))

(assignment_expression left: (expression [(identifier) @use.write (member_expression property: (_) @use.write)]))
(augmented_assignment_expression left: (expression [(identifier) @use.write (member_expression property: (_) @use.write)]))
(update_expression argument: (expression [(identifier) @use.write (member_expression property: (_) @use.write)]))
(inheritance_specifier ancestor: (user_defined_type (identifier) @use.base .))
(member_expression
  object: (expression [(binary_expression right: (_) @receiver) (unary_expression argument: (_) @receiver)]) property: (_) @use)
(member_expression object: (_) @receiver property: (_) @use)
(user_defined_type (identifier) @receiver . (identifier) @use.type)
(user_defined_type (identifier) @use.type)
(call_expression function: (_) @receiver (call_argument (call_struct_argument name: (_) @use.write)))
(import_directive) @imports
[(event_parameter name: (_) @not.use) (error_parameter name: (_) @not.use) (struct_field_assignment name: (_) @not.use)]
(identifier) @use
