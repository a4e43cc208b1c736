; Only an implementation has these, so the grammar of interfaces refuses the pattern.
(compilation_unit
  (value_definition (let_binding pattern: [(value_name) @name (parenthesized_operator (_) @name)]) @variable))
