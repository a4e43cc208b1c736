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
(for_statement type: (_) @type (pointer_declarator declarator: (identifier) @bind))
(class_interface superclass: (_) @base)
(class_interface (parameterized_arguments (type_name) @base))

(method_declaration (method_type) . (identifier) @declared) @signature
(method_definition (method_type) . (identifier) @defined) @signature
(class_interface "@interface" . (identifier) @extended "(" (method_declaration (method_type) . (identifier) @extension))
(class_implementation
  "@implementation" . (identifier) @extended "(" (implementation_definition (method_definition (method_type) . (identifier) @extension)))
(class_interface "@interface" . (identifier) @declared)
(class_implementation "@implementation" . (identifier) @defined)

(class_interface superclass: (_) @use.base)
(class_interface (parameterized_arguments (type_name (type_identifier) @use.base)))
(selector_expression) @selector
(message_expression receiver: (_) @receiver . method: (identifier) @use.write @accessor (#match? @accessor "^set[A-Z]"))
(assignment_expression left: (identifier) @use.write @accessor (#match? @accessor "^_[a-z]"))
((identifier) @use @accessor (#match? @accessor "^_[a-z]"))
; The later parts of a selector.
[(method_declaration (identifier) @not.use) (method_definition (identifier) @not.use) (message_expression method: (_) @not.use)]
(property_attribute (identifier) @not.use)
