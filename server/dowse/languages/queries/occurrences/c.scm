; Also the second half of the C++ and Objective-C queries.
[(function_definition) (compound_statement) (for_statement)] @scope
; The parameters of a prototype bind nothing outside it.
(declaration (function_declarator) @scope)
(declaration (pointer_declarator (function_declarator) @scope))
[(field_declaration) (type_definition)] @scope

(call_expression function: (identifier) @call arguments: (_) @arguments)
(call_expression function: (field_expression argument: (_) @receiver field: (field_identifier) @call) arguments: (_) @arguments)

(field_declaration type: (_) @type declarator: [(field_identifier) @field (_ declarator: (field_identifier) @field)])
(parameter_declaration type: (_) @type declarator: [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)])
(declaration type: (_) @type declarator: [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)])
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)] value: (_) @value))
(parameter_declaration type: (_) @type declarator: (array_declarator declarator: (identifier) @bind))
(declaration
  type: (_) @type
  declarator: [(array_declarator declarator: (identifier) @bind) (init_declarator declarator: (array_declarator declarator: (identifier) @bind))])
(function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (identifier) @bind)))
(pointer_declarator declarator: (identifier) @bind)
(array_declarator declarator: (identifier) @bind)
; A struct's tag and its alias have the same members.
(type_definition type: (struct_specifier name: (_) @owner body: (_)) declarator: (type_identifier) @base)
(type_definition
  type: [(struct_specifier name: (_) @base !body) (type_identifier) @base]
  declarator: [(type_identifier) @owner (pointer_declarator declarator: (type_identifier) @owner)])

(function_definition
  type: (_) @returns
  declarator: [
    (function_declarator declarator: (_) @function parameters: (_) @parameters)
    (pointer_declarator (function_declarator declarator: (_) @function parameters: (_) @parameters))
  ])
(function_definition !type declarator: (function_declarator declarator: (_) @function parameters: (_) @parameters))

(assignment_expression left: [(identifier) @use.write (field_expression field: (field_identifier) @use.write)])
(update_expression argument: [(identifier) @use.write (field_expression field: (field_identifier) @use.write)])
(field_expression argument: (_) @receiver field: (field_identifier) @use)
(declaration
  type: (_) @receiver.type
  declarator: (init_declarator
    value: (initializer_list (initializer_pair . designator: (field_designator (field_identifier) @use.write)))))
(declaration
  type: (_) @receiver.type
  declarator: (init_declarator
    declarator: (array_declarator)
    value: (initializer_list
      [
        (initializer_list (initializer_pair . designator: (field_designator (field_identifier) @use.write)))
        (initializer_pair value: (initializer_list (initializer_pair . designator: (field_designator (field_identifier) @use.write))))
      ])))
(compound_literal_expression
  type: (_) @receiver.type value: (initializer_list (initializer_pair . designator: (field_designator (field_identifier) @use.write))))
(field_designator "." @receiver (field_identifier) @use.write)
(offsetof_expression type: (_) @receiver.type member: (_) @use)
; A prototype brings a function into a file, as an import does.
(declaration
  declarator: [
    (function_declarator declarator: (identifier) @imports)
    (pointer_declarator [(function_declarator declarator: (identifier) @imports) (pointer_declarator (function_declarator declarator: (identifier) @imports))])
  ])
(declaration
  (storage_class_specifier) @_extern declarator: [(identifier) @imports (_ declarator: (identifier) @imports)] (#eq? @_extern "extern"))
(preproc_include path: (_) @opened)
(function_definition
  (storage_class_specifier) @_static
  declarator: [(function_declarator declarator: (_) @private) (_ (function_declarator declarator: (_) @private))]
  (#eq? @_static "static"))
(translation_unit (declaration (storage_class_specifier) @_static declarator: (_) @private (#eq? @_static "static")))
(type_definition type: (struct_specifier name: (_) @_tag !body) declarator: (type_identifier) @declared (#eq? @declared @_tag))
[(preproc_def name: (_) @private) (preproc_function_def name: (_) @private) (enumerator name: (_) @private)]
[(type_definition declarator: (_) @private) (enum_specifier name: (_) @private body: (_))]
[(struct_specifier name: (_) @unshared body: (_)) (union_specifier name: (_) @unshared body: (_))]
(struct_specifier name: (type_identifier) @defined body: (_))
(preproc_def value: (_) @text)
(preproc_function_def parameters: (_) @parameters value: (_) @text)
(preproc_call directive: (_) @_undef argument: (_) @text (#match? @_undef "undef"))
(preproc_params (identifier) @not.use)
(type_identifier) @use.type
(identifier) @use
