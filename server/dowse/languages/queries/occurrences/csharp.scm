[
  (method_declaration) (constructor_declaration) (local_function_statement) (operator_declaration) (indexer_declaration)
  (delegate_declaration) (lambda_expression) (anonymous_method_expression) (block) (foreach_statement) (catch_clause)
  (field_declaration) (event_field_declaration) (record_declaration) (class_declaration) (struct_declaration)
  (interface_declaration) (conversion_operator_declaration) (for_statement) (using_statement) (query_expression)
  (switch_expression_arm) (arrow_expression_clause)
] @scope
; A record's parameters are properties in its body.
(record_declaration (parameter_list) @scope)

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
(parameter_list type: (_) @type . name: (_) @bind)
(type_parameter name: (_) @generic)
[(parenthesized_variable_designation name: (_) @bind) (recursive_pattern name: (_) @bind)]
(variable_declarator (_ name: (identifier) @bind))
(from_clause name: (_) @bind . (_) @each)
[(let_clause . (identifier) @bind) (join_clause . (identifier) @bind)]
(foreach_statement type: (_) @type left: (identifier) @bind right: (_) @each)
(declaration_pattern type: (_) @type name: (_) @bind)
(declaration_expression type: (_) @type name: (_) @bind)
(catch_declaration type: (_) @type name: (_) @bind)

; An extension method is called with or without its first argument, so its parameters are not counted.
(method_declaration returns: (_) @returns name: (_) @function parameters: (_) @_list (#match? @_list "^\\(\\s*this\\s"))
(method_declaration returns: (_) @returns name: (_) @function parameters: (_) @parameters)
(constructor_declaration name: (_) @function parameters: (_) @parameters)
(base_list [(identifier) (generic_name) (qualified_name)] @base)

[(namespace_declaration name: (_) @namespace) (file_scoped_namespace_declaration name: (_) @namespace)]
(class_declaration
  body: (_ [(method_declaration name: (_) @fixed) (property_declaration name: (_) @fixed)] @_member)
  (#not-match? @_member "\\b(virtual|abstract|override)\\s"))
(using_directive "static" [(identifier) (qualified_name)] @module) @import.all
(using_directive name: (_) @alias (qualified_name) @module)
(using_directive "global"? @for.all !name [(identifier) (qualified_name)] @opened)
([
  (class_declaration (modifier) @_partial name: (_) @declared) (struct_declaration (modifier) @_partial name: (_) @declared)
  (record_declaration (modifier) @_partial name: (_) @declared) (interface_declaration (modifier) @_partial name: (_) @declared)
] (#eq? @_partial "partial"))
(method_declaration
  name: (_) @extension parameters: (parameter_list . (parameter (modifier) @_this type: (_) @extended)) (#eq? @_this "this"))

(object_creation_expression
  type: (_) @receiver.type initializer: (initializer_expression (assignment_expression left: (identifier) @use.write)))
(initializer_expression "{" @receiver (assignment_expression left: (identifier) @use.write))
(with_expression . (_) @receiver (with_initializer . (identifier) @use.write))
(attribute name: (_) @receiver.type (attribute_argument_list (attribute_argument name: (identifier) @use.write)))
(object_creation_expression type: (_) @receiver.type arguments: (_ (argument name: (identifier) @use.write)) (#match? @use.write "^[A-Z]"))
(recursive_pattern type: (_) @receiver.type (property_pattern_clause (subpattern . (identifier) @use)))
(property_pattern_clause "{" @receiver (subpattern . (identifier) @use))
(assignment_expression left: [(identifier) @use.write (member_access_expression name: (identifier) @use.write)])
(postfix_unary_expression [(identifier) @use.write (member_access_expression name: (identifier) @use.write)] ["++" "--"])
(prefix_unary_expression ["++" "--"] [(identifier) @use.write (member_access_expression name: (identifier) @use.write)])
(argument "out" [(identifier) @use.write (member_access_expression name: (identifier) @use.write)])
(base_list
  [
    (identifier) @use.base
    (generic_name (identifier) @use.base)
    (qualified_name name: [(identifier) @use.base (generic_name (identifier) @use.base)])
    (primary_constructor_base_type type: (identifier) @use.base)
  ])
(member_access_expression expression: _ @receiver name: [(identifier) @use (generic_name (identifier) @use)])
(conditional_access_expression condition: (_) @receiver (member_binding_expression name: (identifier) @use))
(member_binding_expression "." @receiver name: (identifier) @use)
(qualified_name qualifier: (_) @receiver name: [(identifier) @use.type (generic_name (identifier) @use.type)])
(attribute name: [(identifier) @attribute (qualified_name name: (identifier) @attribute)])
(_ type: [(identifier) @use.type (generic_name (identifier) @use.type)])
(method_declaration returns: [(identifier) @use.type (generic_name (identifier) @use.type)])
(type_argument_list [(identifier) @use.type (generic_name (identifier) @use.type)])
(as_expression right: (identifier) @use.type)
(using_directive ["static" "="]) @imports
; These name namespaces.
((using_directive) @no.uses (#not-match? @no.uses "\\bstatic\\b|="))
[(namespace_declaration name: (_) @no.uses) (file_scoped_namespace_declaration name: (_) @no.uses)]
(argument name: (identifier) @label)
(anonymous_object_creation_expression (identifier) @not.use . "=")
[(labeled_statement . (identifier) @not.use) (tuple_element name: (_) @not.use) (type_parameter_constraints_clause . (identifier) @not.use)]
(identifier) @use
