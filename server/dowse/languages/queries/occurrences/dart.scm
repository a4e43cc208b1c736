[(block) (function_expression) (lambda_expression) (declaration) (for_statement) (try_statement) (class_definition)] @scope
(_ [(method_signature) (function_signature)] @scope . (function_body) @scope.end)

; A chain is a flat run of selectors.
(_ [(identifier) (super)] @call . (selector (argument_part)))
(_ (selector (_ (identifier) @call)) @link . (selector (argument_part)))
(_ (unconditional_assignable_selector (identifier) @call) @link . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @call) . (argument_part)) @link
(new_expression (type_identifier) @receiver (identifier) @call)
(new_expression (type_identifier) @call . [(type_arguments) (arguments)])
(const_object_expression (type_identifier) @receiver (identifier) @call)
(const_object_expression (type_identifier) @call . [(type_arguments) (arguments)])

(declaration (type_identifier) @type (initialized_identifier_list (initialized_identifier . (identifier) @field)))
(initialized_identifier . (identifier) @field . (identifier) @type . (selector (argument_part)) .)
(initialized_variable_definition (type_identifier) @type name: (_) @bind)
(initialized_variable_definition name: (_) @bind value: (identifier) @type . (selector (argument_part)) . (#match? @type "^_?[A-Z]"))
(initialized_variable_definition name: (_) @bind value: [(new_expression) (const_object_expression)] @value)
(initialized_variable_definition name: (_) @bind)
(formal_parameter (type_identifier) @type (identifier) @bind)
(formal_parameter (identifier) @bind)
(initialized_variable_definition (initialized_identifier . (identifier) @bind))
(for_loop_parts name: (_) @bind)
[(catch_parameters (identifier) @bind) (variable_pattern (identifier) @bind)]
(pattern_variable_declaration (_ (constant_pattern (identifier) @bind)))
(type_parameter . (type_identifier) @generic)

(function_signature (type_identifier) @returns name: (_) @function)
(getter_signature (type_identifier) @returns name: (_) @function)
(getter_signature name: (_) @property)
(import_specification (configurable_uri) @opened)
(extension_declaration name: (_) class: (type_identifier) @base)
(superclass (type_identifier) @base)
(mixins (type_identifier) @base)
(interfaces (type_identifier) @base)

(extension_declaration
  class: (_) @extended body: (_ (method_signature [(function_signature name: (_) @extension) (getter_signature name: (_) @extension)])))

(assignable_expression . (identifier) @use.write .)
(assignable_expression [(unconditional_assignable_selector (identifier) @use.write) (conditional_assignable_selector (identifier) @use.write)] @link .)
(cascade_section (cascade_selector (identifier) @use.write) . "=") @link
[(constructor_param (identifier) @use.write @own) (super_formal_parameter (identifier) @use.write @own) (field_initializer . (identifier) @use.write @own)]
[(superclass (type_identifier) @use.base) (mixins (type_identifier) @use.base) (interfaces (type_identifier) @use.base)]
(selector [(unconditional_assignable_selector (identifier) @use) (conditional_assignable_selector (identifier) @use)]) @link
(unconditional_assignable_selector (identifier) @use) @link
(cascade_section (cascade_selector (identifier) @use)) @link
(object_pattern (type_identifier) @receiver (identifier) @use)
(object_pattern (type_identifier) @receiver ["(" ","] . ":" . (variable_pattern (identifier) @use))
; The label of a constructor's argument is most often the name of a field.
(_ (identifier) @receiver . (selector (argument_part (arguments (named_argument (label (identifier) @use.write)))))
  (#match? @receiver "^_?[A-Z]"))
(const_object_expression (type_identifier) @receiver (arguments (named_argument (label (identifier) @use.write))))
(label (identifier) @label)
(import_or_export) @imports
(type_identifier) @use.type
[(identifier) (identifier_dollar_escaped)] @use
