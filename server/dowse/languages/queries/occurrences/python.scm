[(function_definition) (lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(call function: (identifier) @call)
(call function: (attribute object: (_) @receiver attribute: (identifier) @call))
(decorator (identifier) @call)
(decorator (attribute object: (_) @receiver attribute: (identifier) @call))

(class_definition body: (block (assignment left: (identifier) @field type: (_)? @type right: (_)? @value)))
(assignment
  left: (attribute object: (identifier) @_self attribute: (identifier) @field) type: (_)? @type right: (_)? @value
  (#any-of? @_self "self" "cls"))
(assignment left: (identifier) @bind right: (assignment right: (_) @value))
(assignment left: (identifier) @bind type: (_)? @type right: (_)? @value)
(named_expression name: (identifier) @bind value: (_) @value)
(with_item value: (as_pattern . (_) @value alias: (as_pattern_target (identifier) @bind)))
(as_pattern . (_) @type alias: (as_pattern_target (identifier) @bind))
(for_statement left: (identifier) @bind right: (_) @each)
(for_in_clause left: (identifier) @bind right: (_) @each)
(typed_parameter . (identifier) @bind type: (_) @type) @parameter
(typed_default_parameter name: (identifier) @bind type: (_) @type) @parameter
(default_parameter name: (identifier) @bind) @parameter
(parameters (identifier) @bind)
(lambda_parameters (identifier) @bind)
(assignment left: [(pattern_list) (tuple_pattern)] @unpacked right: (_) @from)
(pattern_list (identifier) @bind)
(tuple_pattern (identifier) @bind)
[(list_pattern (identifier) @bind) (list_splat_pattern (identifier) @bind) (dictionary_splat_pattern (identifier) @bind)]
(as_pattern_target (tuple (identifier) @bind))
(case_pattern (dotted_name . (identifier) @bind .))
(global_statement (identifier) @global)

(function_definition name: (identifier) @function return_type: (_) @returns)
(decorated_definition
  (decorator) @_decorator definition: (function_definition name: (_) @property)
  (#match? @_decorator "(property|\\.setter|\\.deleter)$"))
(return_statement (_) @returned)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))

(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_statement name: (dotted_name) @module @import.first)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @imported alias: (_) @alias))
(import_from_statement module_name: (_) @module name: (dotted_name) @imported)
(import_from_statement module_name: (_) @module (wildcard_import) @import.all)

[(assignment left: (identifier) @use.write) (augmented_assignment left: (identifier) @use.write)]
(assignment left: (attribute attribute: (identifier) @use.write))
(augmented_assignment left: (attribute attribute: (identifier) @use.write))
(class_definition
  superclasses: (argument_list [(identifier) @use.base (attribute attribute: (_) @use.base) (subscript value: (identifier) @use.base)]))
(attribute object: (_) @receiver attribute: (identifier) @use)
(call function: (_) @receiver.type arguments: (argument_list (keyword_argument name: (_) @use.write)))
(class_pattern (dotted_name) @receiver.type (case_pattern (keyword_pattern . (identifier) @use.read)))
(type [(string (string_content) @quoted) (subscript subscript: (string (string_content) @quoted))])
; The path of a module names no definition.
[(import_statement) @no.uses (import_from_statement module_name: (_) @no.uses)]
(import_from_statement) @imports
(identifier) @use
