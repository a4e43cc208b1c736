(command name: (command_name (word) @call))
; These run their first argument.
(command name: (command_name) @_runner . argument: (word) @call (#any-of? @_runner "run" "trap" "time") (#not-match? @call "^[-!]"))
