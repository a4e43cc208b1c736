[
  (class_declaration) (interface_declaration) (record_declaration) (method_declaration) (constructor_declaration)
  (lambda_expression) (block) (switch_block) (for_statement) (enhanced_for_statement) (catch_clause)
  (try_with_resources_statement)
] @scope
; A record's components are fields in its body.
(record_declaration parameters: (_) @scope)

(method_invocation object: (_) @receiver name: (_) @call arguments: (_) @arguments @typed)
(method_invocation !object name: (_) @call arguments: (_) @arguments @typed)
(object_creation_expression
  type: [
    (type_identifier) @call
    (scoped_type_identifier (_) @receiver . (type_identifier) @call .)
    (generic_type . [(type_identifier) @call (scoped_type_identifier (_) @receiver . (type_identifier) @call .)])
  ]
  arguments: (_) @arguments @typed)
(explicit_constructor_invocation constructor: (_) @call arguments: (_) @arguments @typed)
(method_reference . (_) @receiver "::" (identifier) @call) @passed
(method_reference . [(identifier) (type_identifier)] @call "new") @passed

(type_parameter (type_identifier) @generic (type_bound)? @type)
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @field)))
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @field)))
(local_variable_declaration
  type: (_) @_type declarator: (variable_declarator name: (_) @bind value: (_) @value) @declaration (#eq? @_type "var"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind @declaration))
(formal_parameter type: (_) @type name: (_) @bind)
(spread_parameter (variable_declarator name: (_) @bind))
(catch_formal_parameter (catch_type) @type name: (_) @bind)
(resource type: (_) @type name: (_) @bind value: (_) @value)
(enhanced_for_statement type: (_) @type name: (_) @bind value: (_) @each @declaration)
(instanceof_expression right: (_) @type name: (_) @bind) @declaration
(type_pattern . (_) @type (identifier) @bind)
(record_pattern_component . (_) @type (identifier) @bind)
(method_invocation
  object: (_) @each name: (_) @_method arguments: (argument_list . (lambda_expression parameters: (identifier) @bind))
  (#any-of? @_method "map" "forEach" "filter" "anyMatch" "allMatch" "noneMatch" "flatMap" "removeIf"))
(lambda_expression parameters: [(identifier) @bind (inferred_parameters (identifier) @bind)])

(method_declaration type: (_) @returns name: (_) @function parameters: (_) @parameters @typed)
(constructor_declaration name: (_) @function parameters: (_) @parameters @typed)

(object_creation_expression type: (_) @extended (class_body (method_declaration name: (_) @anonymous)))
(method_declaration (modifiers ["private" "static"]) name: (_) @fixed)
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

; A package may span folders, as its code and its tests do.
(package_declaration [(identifier) (scoped_identifier)] @module) @import.all
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @import.all)
(import_declaration (scoped_identifier) @module)
(package_declaration [(identifier) (scoped_identifier)] @namespace)

(assignment_expression left: [(identifier) @use.write (field_access field: (_) @use.write)])
(update_expression [(identifier) @use.write (field_access field: (_) @use.write)])
(superclass [(type_identifier) @use.base (_ (type_identifier) @use.base .) (generic_type . (type_identifier) @use.base)])
(super_interfaces (type_list [(type_identifier) @use.base (generic_type . (type_identifier) @use.base)]))
(extends_interfaces (type_list [(type_identifier) @use.base (generic_type . (type_identifier) @use.base)]))
(object_creation_expression type: [(type_identifier) @use.base (generic_type . (type_identifier) @use.base)] (class_body))
(type_list (scoped_type_identifier (type_identifier) @use.base .))
(field_access object: (_) @receiver field: (identifier) @use)
(scoped_type_identifier . (_) @receiver (type_identifier) @use.type .)
(annotation name: (_) @receiver arguments: (_ (element_value_pair key: (_) @use.write)))
; An enum constant in a label is written without its type.
(switch_expression condition: (_) @receiver body: (_ (_ (switch_label (identifier) @use.case))))
(import_declaration) @imports
[(labeled_statement . (identifier) @not.use) (break_statement (identifier) @not.use) (continue_statement (identifier) @not.use)]
; A part of a package's name.
(scoped_identifier scope: (identifier) @not.use (#match? @not.use "^[a-z]"))
(scoped_identifier scope: (scoped_identifier name: (_) @not.use) (#match? @not.use "^[a-z]"))
(package_declaration (scoped_identifier name: (_) @not.use))
(scoped_identifier scope: (_) @receiver name: (_) @use)
(type_identifier) @use.type
(identifier) @use
