(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
(field_definition "static" property: (_) @name) @value
; A field that wraps a function, as in `save = debounce(() => {})`, is called as a method is.
(field_definition
  property: (_) @name value: (call_expression arguments: (arguments [(arrow_function) (function_expression)]))) @function
(field_definition property: (_) @name) @field
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @field @assigned
