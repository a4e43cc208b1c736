; Also the first part of the C++ query.
(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (function_declarator declarator: (parenthesized_declarator (identifier) @name))
    (function_declarator
      declarator: (parenthesized_declarator (pointer_declarator (function_declarator declarator: (identifier) @name))))
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
    (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (identifier) @name)))
  ]
  body: (_)
  (#not-match? @name "^(if|for|while|switch|catch|(TYPED_)?TEST(_[FP])?)$")) @function

; A tag spans its whole typedef, so that it lies beside the alias and not in it.
(type_definition type: (struct_specifier name: (type_identifier) @name body: (_))) @struct
(type_definition type: (union_specifier name: (type_identifier) @name body: (_))) @struct
(type_definition type: (enum_specifier name: (type_identifier) @name body: (_))) @enum
(type_definition type: [(struct_specifier body: (_)) (union_specifier body: (_))] declarator: (type_identifier) @name) @struct
(type_definition type: (enum_specifier body: (_)) declarator: (type_identifier) @name) @enum
(type_definition
  declarator: [
    (type_identifier) @name
    (pointer_declarator declarator: (type_identifier) @name)
    (array_declarator declarator: (type_identifier) @name)
    (function_declarator declarator: (type_identifier) @name)
    (function_declarator declarator: (parenthesized_declarator (_ (type_identifier) @name)))
    (pointer_declarator (function_declarator declarator: (parenthesized_declarator (_ (type_identifier) @name))))
  ]) @type
(struct_specifier name: (_) @path body: (_)) @struct
(union_specifier name: (_) @path body: (_)) @struct
(enum_specifier name: (_) @path body: (_)) @enum

(preproc_function_def name: (_) @name) @macro
(preproc_def name: (_) @name value: (_)) @constant
(declaration
  (type_qualifier)
  declarator: (init_declarator
    declarator: [
      (identifier) @name
      (array_declarator declarator: (identifier) @name)
      (array_declarator declarator: (array_declarator declarator: (identifier) @name))
      (pointer_declarator declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])
    ])) @constant
; An `extern` declaration only brings a variable into a file. A name in capitals is most often an attribute's macro.
((declaration
  declarator: [
    (identifier) @name
    (array_declarator declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])
    (pointer_declarator declarator: [(identifier) @name (pointer_declarator (identifier) @name) (array_declarator declarator: (identifier) @name)])
    (init_declarator
      declarator: [
        (identifier) @name
        (array_declarator declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])
        (pointer_declarator declarator: [(identifier) @name (pointer_declarator (identifier) @name) (array_declarator declarator: (identifier) @name)])
      ])
  ]) @variable @unindented
  (#match? @variable "^[\\w\\s:<>,*&\\[\\]+-]+[=;{]")
  (#not-match? @variable "^(extern|class)\\s")
  (#match? @name "[a-z]"))
