[(function) (lambda) (alternative) (do)] @scope

; A function is passed or composed as often as it is applied, so each use of an unbound name counts as a call.
(qualified module: (_) @receiver id: (variable) @call)
(expression/variable) @call @call.unbound
(infix_id (variable) @call @call.unbound)
(expression/apply function: (constructor) @call)

(pattern/variable) @bind
(local_binds (bind name: (variable) @bind))

(import module: (_) @module alias: (_) @alias)
(import "qualified" module: (_) @module !alias)
((import module: (_) @module names: (import_list (import_name variable: (variable) @imported))) @_import
  (#not-match? @_import "\\b(qualified|hiding)\\b"))
((import module: (_) @module) @import.all (#not-match? @import.all "\\bqualified\\b"))
; A class's methods are top-level names.
(class name: (_) @module (class_declarations (signature name: (variable) @imported)))
