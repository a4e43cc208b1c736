; The last part of the C, C++ and Objective-C queries, since a member may be a constant or a method by another part.
(field_declaration
  declarator: [
    (field_identifier) @name
    (_ (field_identifier) @name)
    (pointer_declarator declarator: [(pointer_declarator (field_identifier) @name) (array_declarator (field_identifier) @name)])
    (array_declarator declarator: (array_declarator (field_identifier) @name))
    (function_declarator declarator: (parenthesized_declarator (_ (field_identifier) @name)))
    (pointer_declarator (function_declarator declarator: (parenthesized_declarator (_ (field_identifier) @name))))
  ]) @field
(enumerator name: (_) @name) @enum_member
