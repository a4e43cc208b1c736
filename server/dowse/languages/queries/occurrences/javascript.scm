(field_definition property: (_) @field value: (_)? @value)
(formal_parameters (identifier) @bind)
(assignment_pattern left: (identifier) @bind)
(class_heritage (_) @base)
