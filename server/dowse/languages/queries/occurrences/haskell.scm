[(function) (lambda) (alternative) (do)] @scope

; A function is passed or composed as often as it is applied, so each use of an unbound name counts as a call.
(qualified module: (_) @receiver id: (variable) @call)
(expression/variable) @call @call.unbound
(infix_id (variable) @call @call.unbound)
(expression/apply function: (constructor) @call)

(pattern/variable) @bind
(as bind: (variable) @bind)
(field_pattern . (field_name (variable) @bind) .)
(local_binds (bind name: (variable) @bind))

(import module: (_) @module alias: (_) @alias)
(import "qualified" module: (_) @module !alias)
((import module: (_) @module names: (import_list (import_name variable: (variable) @imported))) @_import
  (#not-match? @_import "\\b(qualified|hiding)\\b"))
((import module: (_) @module) @import.all (#not-match? @import.all "\\bqualified\\b"))
; A class's methods are top-level names.
(class name: (_) @module (class_declarations (signature name: (variable) @imported)))

; So are constructors and the fields of records.
(data_type
  name: (_) @module
  constructors: (_
    [
      (data_constructor constructor: [(prefix name: (constructor) @imported) (record name: (constructor) @imported)])
      (data_constructor constructor: (record fields: (fields (field name: (field_name (variable) @imported)))))
      (gadt_constructor name: (constructor) @imported)
    ])
  (#not-eq? @imported @module))
(newtype
  name: (_) @module
  constructor: (newtype_constructor [name: (constructor) @imported field: (record (field name: (field_name (variable) @imported)))])
  (#not-eq? @imported @module))

(instance name: (_) @base patterns: (type_patterns . [(name) @owner (parens (apply constructor: (name) @owner))]))
(data_constructor constructor: (_ name: (constructor) @not.use))
(newtype_constructor name: (constructor) @not.use)
(instance name: [(name) @use.base (qualified id: (name) @use.base)])
(field_update field: (field_name (variable) @use.write))
(field_pattern field: (field_name (variable) @use))
(qualified module: (_) @receiver id: [(name) @use.type (constructor) @use])
[(import_list) (exports)] @imports
[(import_name variable: (variable) @use) (export variable: (variable) @use) (children (variable) @use)]
(name) @use.type
(constructor) @use
