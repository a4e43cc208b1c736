; Comes before c.scm. A message goes by the first part of its selector, as its method does.
[(method_definition) (method_declaration) (block_literal)] @scope

(message_expression
  receiver: (message_expression receiver: (_) @receiver method: (identifier) @_maker) . method: (identifier) @call
  (#any-of? @_maker "alloc" "new"))
; What another message returns is unknown, which a lone bracket stands for.
(message_expression receiver: (message_expression "]" @receiver) . method: (identifier) @call)
(message_expression receiver: (_) @receiver . method: (identifier) @call)

(declaration type: (_) @type declarator: (init_declarator declarator: (pointer_declarator declarator: (identifier) @bind)))
(method_parameter (method_type (_) @type) . (identifier) @bind)
(property_declaration
  (struct_declaration (type_identifier) @type (struct_declarator (pointer_declarator declarator: (identifier) @field))))
(class_interface superclass: (_) @base)
