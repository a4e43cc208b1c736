(command command_name: (command_name) @call (#match? @call "^[\\w-]+$"))
(command command_name: (command_name_expr (command_name) @call) (#match? @call "^[\\w-]+$"))
(invokation_expression . (type_literal (type_spec) @receiver) (member_name (simple_name) @call))
(invokation_expression . (_) @receiver (member_name (simple_name) @call))

(class_statement . (simple_name) (simple_name) @base @use.base)
(member_access . (type_literal (type_spec) @receiver) (member_name (simple_name) @use))
(member_access . (_) @receiver (member_name (simple_name) @use))
(type_name (type_identifier) @use.type)
; A function is mocked, exported or aliased by its name.
(command_elements (generic_token) @use (#match? @use "^\\w+(-\\w+)+$"))
