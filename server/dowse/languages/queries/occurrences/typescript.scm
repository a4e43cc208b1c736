[(function_type) (method_signature) (abstract_method_signature) (function_signature)] @scope

(call_expression function: (non_null_expression (member_expression object: (_) @receiver property: (_) @call)))

(public_field_definition name: (_) @field type: (_)? @type value: (_)? @value)
(property_signature name: (_) @field type: (_) @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @type)
(variable_declarator name: (identifier) @bind type: (_) @type)
(required_parameter pattern: (identifier) @bind type: (_) @type)
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @bind) type: (_) @from.type)
(call_expression
  function: (member_expression object: (_) @each property: (_) @_method)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . (required_parameter pattern: (identifier) @bind))))
  (#any-of? @_method "map" "forEach" "filter" "find" "some" "every" "flatMap"))
(call_expression
  function: (member_expression object: (call_expression function: (import)) @value)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . (required_parameter pattern: (identifier) @bind)))))
(call_expression
  function: (member_expression object: (call_expression function: (import)) @from)
  arguments: (arguments
    . (arrow_function
      parameters: (formal_parameters
        . (required_parameter
          pattern: (object_pattern [(shorthand_property_identifier_pattern) @bind (pair_pattern key: (_) @key value: (identifier) @bind)]))))))
[
  (function_signature name: (_) @hoisted) (abstract_class_declaration name: (_) @hoisted)
  (enum_declaration name: (_) @hoisted)
] @declaration
(required_parameter pattern: (identifier) @bind value: (_)? @value)
(optional_parameter pattern: (identifier) @bind type: (_)? @type)

(function_declaration name: (_) @function return_type: (_) @returns)
(function_signature name: (_) @function return_type: (_) @returns)
(method_definition name: (_) @function return_type: (_) @returns)
(interface_body (method_signature name: (_) @function return_type: (_) @returns))
(class_body (method_signature name: (_) @function return_type: (_) @returns))
(abstract_method_signature name: (_) @function return_type: (_) @returns)
(variable_declarator name: (_) @function value: (arrow_function return_type: (_) @returns))
(function_declaration name: (_) @taker parameters: (_) @taken)
(function_signature name: (_) @taker parameters: (_) @taken)
(method_definition name: (_) @taker parameters: (_) @taken)
(method_signature name: (_) @taker parameters: (_) @taken)
(variable_declarator
  name: (_) @taker
  type: (type_annotation (generic_type name: (_) @_type type_arguments: (type_arguments . (_) @taken)))
  (#match? @_type "(^|\\.)(FC|FunctionComponent)$"))
(variable_declarator name: (_) @taker value: (arrow_function parameters: (_) @taken))
(public_field_definition name: (_) @taker value: (arrow_function parameters: (_) @taken))

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_alias_declaration value: (_) @base)

(extends_clause value: [(identifier) @use.base (member_expression property: (_) @use.base)])
(implements_clause [(type_identifier) @use.base (_ name: (type_identifier) @use.base)])
(extends_type_clause type: [(type_identifier) @use.base (_ name: (type_identifier) @use.base)])
(nested_type_identifier module: (_) @receiver name: (_) @use.type)
(lookup_type . (_) @receiver.type (literal_type (string (string_fragment) @use.read)))
(generic_type
  name: (_) @_type
  type_arguments: (type_arguments
    . (_) @receiver.type
    [(literal_type (string (string_fragment) @use.read)) (union_type (literal_type (string (string_fragment) @use.read)))])
  (#any-of? @_type "Pick" "Omit"))
[(index_signature name: (_) @not.use) (mapped_type_clause name: (_) @not.use)]
(type_identifier) @use.type
