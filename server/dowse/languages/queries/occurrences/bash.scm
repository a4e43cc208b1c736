(command name: (command_name (word) @call))
; These run their first argument.
(command name: (command_name) @_runner . argument: (word) @call (#any-of? @_runner "run" "trap" "time") (#not-match? @call "^[-!]"))

(function_definition) @scope
(declaration_command ["local" "declare" "typeset"] [(variable_name) @bind (variable_assignment name: (variable_name) @bind)])

; Only names in capitals are constants, and a function is passed by a name of several words.
(variable_assignment name: (variable_name) @use.write (#match? @use.write "^[A-Z]"))
((variable_name) @use (#match? @use "^[A-Z]"))
(declaration_command (word) @_flag (variable_name) @use (#match? @_flag "^-\\w*f"))
(command argument: (word) @use (#match? @use "^[a-z_][a-z0-9]*([_:-]+[a-z0-9]+)+$"))
