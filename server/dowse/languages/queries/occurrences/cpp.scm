; Comes before c.scm.
[(lambda_expression) (for_range_loop) (catch_clause) (template_declaration) (if_statement)] @scope

(call_expression
  function: (field_expression argument: (_) @receiver "." @itself field: (field_identifier) @call)
  arguments: (_) @arguments
  (#any-of? @call "get" "reset" "release" "swap" "lock" "value" "emplace" "data" "clear" "status" "ok" "error"))
(call_expression function: (template_function name: (identifier) @call) arguments: (_) @arguments)
(call_expression
  function: (field_expression argument: (_) @receiver field: (dependent_name (template_method name: (_) @call))) arguments: (_) @arguments)
(call_expression function: (field_expression argument: (_) @receiver field: (template_method name: (_) @call)) arguments: (_) @arguments)
; A qualified name nests to the right, and its last qualifier says the most.
(call_expression
  function: [
    (qualified_identifier scope: (_)? @receiver name: [(identifier) @call (template_function name: (_) @call)])
    (qualified_identifier name: (qualified_identifier scope: (_) @receiver name: [(identifier) @call (template_function name: (_) @call)]))
    (qualified_identifier
      name: (qualified_identifier name: (qualified_identifier scope: (_) @receiver name: [(identifier) @call (template_function name: (_) @call)])))
  ]
  arguments: (_) @arguments)
(new_expression type: [(type_identifier) @call (template_type name: (_) @call) (qualified_identifier scope: (_) @receiver name: (type_identifier) @call)])
(declaration
  type: [(type_identifier) @call (qualified_identifier scope: (_) @receiver name: (type_identifier) @call)]
  declarator: (init_declarator value: (argument_list) @arguments))

; `Cart cart(items);` reads like a prototype, which a block rarely holds.
(compound_statement
  (declaration
    type: [(type_identifier) @call (qualified_identifier scope: (_) @receiver name: (type_identifier) @call)]
    declarator: (function_declarator parameters: (_) @arguments)))
(call_expression
  function: (qualified_identifier
    name: (template_function
      name: (_) @_maker
      arguments: (_ . (type_descriptor type: [(type_identifier) @call (qualified_identifier scope: (_) @receiver name: (type_identifier) @call)]))))
  arguments: (_) @arguments
  (#any-of? @_maker "make_shared" "make_unique" "make_optional"))
(init_declarator
  declarator: (identifier) @bind
  value: (call_expression
    function: [
      (qualified_identifier name: (template_function name: (_) @_maker arguments: (_ . (type_descriptor) @type)))
      (template_function name: (_) @_maker arguments: (_ . (type_descriptor) @type))
    ])
  (#match? @_maker "^make_(shared|unique|optional)$|_cast$|^(shared|unique)_ptr$"))
[(type_parameter_declaration (type_identifier) @generic) (optional_type_parameter_declaration name: (_) @generic)]
(variadic_type_parameter_declaration (type_identifier) @generic)
[(structured_binding_declarator (identifier) @bind) (variadic_declarator (identifier) @bind)]
(lambda_capture_initializer left: (_) @bind right: (_) @value)
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @field))
(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @bind))
(optional_parameter_declaration type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)])
(declaration type: (_) @type declarator: (init_declarator declarator: (reference_declarator (identifier) @bind) value: (_) @value))
(compound_statement (declaration type: (_) @type declarator: (function_declarator declarator: (identifier) @bind @declaration)))
(for_range_loop type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)] right: (_) @each)

(function_definition type: (_) @returns declarator: (reference_declarator (function_declarator declarator: (_) @function parameters: (_) @parameters)))
(field_declaration
  type: (_) @returns
  declarator: [
    (function_declarator declarator: (_) @function parameters: (_) @parameters)
    (_ (function_declarator declarator: (_) @function parameters: (_) @parameters))
  ])
(declaration type: (_)? @returns declarator: (function_declarator declarator: (_) @function parameters: (_) @parameters))
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)
(alias_declaration name: (_) @owner type: (_) @base)
(type_definition type: [(template_type) (qualified_identifier)] @base declarator: (type_identifier) @owner)

(field_declaration_list
  [(field_declaration declarator: (_) @fixed) (function_definition declarator: (_) @fixed)] @_member
  (#not-match? @_member "^[^{]*\\b(virtual|override)\\b"))
(namespace_definition name: (_) @namespace)
(namespace_definition
  !name
  body: (_
    [
      (function_definition declarator: (_) @private) (declaration declarator: (_) @private)
      (class_specifier name: (_) @private) (struct_specifier name: (_) @private)
      (template_declaration [(function_definition declarator: (_) @private) (class_specifier name: (_) @private) (struct_specifier name: (_) @private)])
    ]))
(alias_declaration name: (_) @private)
(class_specifier name: (_) @unshared body: (_))
(enum_specifier ["class" "struct"] name: (_) @scoped)

(field_declaration
  declarator: [
    (function_declarator declarator: (_) @declared parameters: (_) @signature)
    (_ (function_declarator declarator: (_) @declared parameters: (_) @signature))
  ])
(declaration
  declarator: [
    (function_declarator declarator: (_) @declared parameters: (_) @signature)
    (_ (function_declarator declarator: (_) @declared parameters: (_) @signature))
  ])
(function_declarator declarator: (qualified_identifier) @defined parameters: (_) @signature)

(base_class_clause
  [
    (type_identifier) @use.base
    (template_type name: (_) @use.base)
    (qualified_identifier name: [(type_identifier) @use.base (template_type name: (_) @use.base)])
  ])
(assignment_expression left: (qualified_identifier name: (identifier) @use.write))
(init_declarator declarator: (qualified_identifier name: (identifier) @use.write))
(field_initializer . (field_identifier) @use.write @own)
(qualified_identifier scope: (template_type name: (_) @receiver) name: [(identifier) @use (type_identifier) @use.type])
(qualified_identifier
  scope: (_) @receiver
  name: [
    (identifier) @use
    (type_identifier) @use.type
    (template_type name: (_) @use.type)
    (template_function name: (_) @use)
    (qualified_identifier scope: (namespace_identifier) @use.type)
  ])
; The arguments in `Cart cart(items);`, which the grammar takes for the types of parameters.
(compound_statement
  (declaration declarator: (function_declarator parameters: (_ (parameter_declaration type: (type_identifier) @use.read !declarator)))))
(using_declaration) @imports
(destructor_name (identifier) @use.type)
(qualified_identifier scope: (namespace_identifier) @use.type)
