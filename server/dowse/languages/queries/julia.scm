; A signature is a call, which a result type and a `where` clause may wrap.
(function_definition (signature [(identifier) (field_expression)] @path)) @function
(function_definition (signature
  [
    (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)])
    (typed_expression . (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)]))
    (where_expression . (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)]))
    (where_expression . (_ . (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)])))
  ])) @function
(assignment
  .
  [
    (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)])
    (typed_expression . (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)]))
    (where_expression . (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)]))
    (where_expression . (_ . (call_expression . [(identifier) @name (field_expression (identifier) .) @path (parametrized_type_expression . (_) @path)])))
  ]) @function

; The same for operators.
(function_definition (signature
  [
    (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))])
    (typed_expression . (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))]))
    (where_expression . (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))]))
    (where_expression . (_ . (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))])))
  ])) @function
(assignment
  .
  [
    (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))])
    (typed_expression . (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))]))
    (where_expression . (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))]))
    (where_expression . (_ . (call_expression . [(operator) @name (_ (operator) @name) (field_expression (_) @owner (_ [(operator) @name (_ (operator) @name)]))])))
  ]) @function

(assignment . (identifier) @name [(arrow_function_expression) (function_definition)] .) @function
(macro_definition (signature (call_expression . (identifier) @name))) @macro
(module_definition name: (identifier) @name) @module
(struct_definition
  (type_head
    [
      (identifier) @name
      (parametrized_type_expression . (identifier) @name)
      (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)])
    ])) @struct
(_
  ["abstract" "primitive"]
  (type_head
    [
      (identifier) @name
      (parametrized_type_expression . (identifier) @name)
      (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)])
    ])) @type
(struct_definition
  (block
    [
      (identifier) @name
      (typed_expression . (identifier) @name)
      (assignment . [(identifier) @name (typed_expression . (identifier) @name)])
      (const_statement [(identifier) @name (typed_expression . (identifier) @name)])
    ] @field))
(const_statement (assignment . (parametrized_type_expression . (identifier) @name))) @type
(const_statement (assignment . [(identifier) @name (typed_expression . (identifier) @name)])) @constant
(macrocall_expression
  (macro_identifier) @_macro
  (macro_argument_list . [(identifier) @name (typed_expression . (identifier) @name)])
  (#eq? @_macro "@enum")) @enum
(macrocall_expression
  (macro_identifier) @_macro
  (macro_argument_list
    [
      (identifier) @name @enum_member
      (assignment . (identifier) @name) @enum_member
      (compound_statement (block [(identifier) @name (assignment . (identifier) @name)] @enum_member))
    ])
  (#eq? @_macro "@enum"))

(source_file [(string_literal) (prefixed_string_literal)] @doc)
(block [(string_literal) (prefixed_string_literal)] @doc)
(macrocall_expression (macro_identifier) @_macro (macro_argument_list . [(string_literal) (prefixed_string_literal)] @doc) (#eq? @_macro "@doc"))
