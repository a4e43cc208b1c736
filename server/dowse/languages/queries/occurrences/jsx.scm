(jsx_opening_element name: (identifier) @call (#match? @call "^[A-Z]"))
(jsx_self_closing_element name: (identifier) @call (#match? @call "^[A-Z]"))
(jsx_opening_element name: (member_expression object: (_) @receiver property: (_) @call))
(jsx_self_closing_element name: (member_expression object: (_) @receiver property: (_) @call))
(jsx_opening_element name: (identifier) @not.use)
(jsx_self_closing_element name: (identifier) @not.use)
(jsx_closing_element name: [(identifier) @not.use (member_expression property: (_) @not.use)])
(jsx_opening_element name: (_) @_tag (#match? @_tag "^[A-Z]|\\.")) @keyed
(jsx_self_closing_element name: (_) @_tag (#match? @_tag "^[A-Z]|\\.")) @keyed
