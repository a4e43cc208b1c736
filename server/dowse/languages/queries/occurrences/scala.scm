[(function_definition) (function_declaration) (lambda_expression) (block) (case_clause) (for_expression)] @scope
[(indented_block) (class_definition) (trait_definition) (type_definition) (extension_definition)] @scope

(call_expression function: (identifier) @call)
(call_expression function: (field_expression value: (_) @receiver field: (_) @call))
(generic_function function: (identifier) @call)
(generic_function function: (field_expression value: (_) @receiver field: (_) @call))
(infix_expression left: (_) @receiver operator: (identifier) @call)
(instance_expression . [(type_identifier) @call (generic_type type: (type_identifier) @call)])

(class_parameter name: (_) @field type: (_) @type)
(template_body (val_definition pattern: (identifier) @field type: (_)? @type value: (_) @value))
(template_body (var_definition pattern: (identifier) @field type: (_)? @type value: (_) @value))
(compilation_unit (val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value))
(block [(val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value) (var_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)])
(indented_block [(val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value) (var_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)])
(case_clause [(val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value) (var_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)])
(lambda_expression (val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value))
(type_parameters [name: (identifier) @generic (covariant_type_parameter name: (_) @generic) (contravariant_type_parameter name: (_) @generic)])
(parameter name: (_) @bind type: (_) @type)
(binding name: (_) @bind type: (_)? @type)
(lambda_expression parameters: (identifier) @bind)
(typed_pattern pattern: (identifier) @bind type: (_) @type)
; In a pattern, a name with a capital is a constant.
([
  (case_class_pattern pattern: (identifier) @bind) (case_clause pattern: (identifier) @bind) (tuple_pattern (identifier) @bind)
  (infix_pattern left: (identifier) @bind) (infix_pattern right: (identifier) @bind) (capture_pattern name: (identifier) @bind)
] (#match? @bind "^[a-z_]"))
(enumerator . (identifier) @bind)

(function_definition name: (_) @function return_type: (_) @returns)
(function_declaration name: (_) @function return_type: (_) @returns)
[(function_definition name: (_) @property !parameters) (function_declaration name: (_) @property !parameters)]
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)

(instance_expression . [(type_identifier) (generic_type)] @extended (template_body (function_definition name: (_) @anonymous)))

(import_declaration) @module @import.tree
(package_clause name: (_) @namespace.inner)
(package_object name: (_) @namespace.inner)

(extension_definition parameters: (parameters . (parameter type: (_) @extended)) (function_definition name: (_) @extension))
(class_definition
  (modifiers) @_modifiers
  class_parameters: (class_parameters . (class_parameter type: (_) @extended))
  body: (template_body (function_definition name: (_) @extension))
  (#match? @_modifiers "implicit"))

; The label of an argument names a field if the call makes or copies an object.
(call_expression
  function: [(identifier) @_callee @receiver (field_expression value: (_) @receiver field: (_) @_callee)]
  arguments: (arguments (assignment_expression left: (identifier) @use.write))
  (#match? @_callee "^([A-Z]|copy$)"))
(arguments (assignment_expression left: (identifier) @label))
(assignment_expression left: [(identifier) @use.write (field_expression field: (_) @use.write)])
(infix_expression
  left: [(identifier) @use.write (field_expression field: (_) @use.write)] operator: (operator_identifier) @_operator
  (#match? @_operator "^[-+*/|&:]+=$"))
(extends_clause
  [
    (type_identifier) @use.base
    (stable_type_identifier (type_identifier) @use.base)
    (generic_type type: [(type_identifier) @use.base (stable_type_identifier (type_identifier) @use.base)])
  ])
(instance_expression . [(type_identifier) @use.base (generic_type type: (type_identifier) @use.base)] (template_body))
(field_expression value: (_) @receiver field: (identifier) @use)
(stable_identifier . (_) @receiver (identifier) @use .)
(stable_type_identifier . (_) @receiver (type_identifier) @use.type)
(case_class_pattern type: (type_identifier) @use)
(import_declaration) @imports
(package_identifier (identifier) @not.use)
(type_identifier) @use.type
(identifier) @use
