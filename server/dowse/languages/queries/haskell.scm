; A signature is the first clause of its function. Bindings with no arguments count only outside functions.
(function name: [(variable) @name (prefix_id (operator) @name)] match: (_)) @function
(function . (infix operator: [(operator) @name (infix_id (variable) @name)]) match: (_)) @function
(declarations (bind name: [(variable) @name (prefix_id (operator) @name)]) @function)
(instance_declarations (bind name: [(variable) @name (prefix_id (operator) @name)]) @function)
(class_declarations (bind name: [(variable) @name (prefix_id (operator) @name)]) @function)
(declarations (signature name: [(variable) @name (prefix_id (operator) @name)]) @prototype)
(class_declarations (signature name: [(variable) @name (prefix_id (operator) @name)]) @prototype)
(local_binds (signature name: (variable) @name) @prototype . (function))

(data_type name: (_) @name) @type
(newtype name: (_) @name) @type
(type_synomym name: (_) @name) @type
(type_family name: (_) @name) @type
(class name: (_) @name) @trait
(instance patterns: (type_patterns . [(name) @name (qualified (name) @name) (parens (apply constructor: (name) @name))])) @scope

; A constructor that is named after its type counts as that type.
(data_type
  name: (_) @_type
  constructors: (_
    [
      (data_constructor constructor: [(prefix name: (constructor) @name @enum_member) (record name: (constructor) @name @enum_member)])
      (gadt_constructor name: (constructor) @name @enum_member)
    ])
  (#not-eq? @name @_type))
(newtype name: (_) @_type constructor: (newtype_constructor name: (constructor) @name @enum_member) (#not-eq? @name @_type))
(field name: (field_name (variable) @name)) @field
