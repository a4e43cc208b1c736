[(function_definition) (method_declaration) (anonymous_function)] @scope

(function_call_expression function: [(name) @call (qualified_name (namespace_name) @receiver (name) @call)])
(member_call_expression object: (_) @receiver name: (name) @call)
(nullsafe_member_call_expression object: (_) @receiver name: (name) @call)
(scoped_call_expression scope: (_) @receiver name: (name) @call)
(object_creation_expression . [(name) @call (qualified_name (namespace_name) @receiver (name) @call)])
[(function_call_expression (qualified_name "\\" @receiver (name) @call)) (object_creation_expression (qualified_name "\\" @receiver (name) @call))]

(property_declaration type: (_) @type (property_element (variable_name (name) @field)))
(property_promotion_parameter type: (_) @type name: (variable_name (name) @field) @bind)
(assignment_expression
  left: (member_access_expression object: (variable_name) @_this name: (name) @field) right: (_) @value
  (#eq? @_this "$this"))
(simple_parameter type: (_)? @type name: (_) @bind)
(assignment_expression left: (variable_name) @bind right: (_) @value)
(catch_clause type: (_) @type name: (_) @bind)

(function_definition name: (_) @function return_type: (_) @returns)
(method_declaration name: (_) @function return_type: (_) @returns)
(return_statement [(variable_name) (object_creation_expression)] @returned)
(use_declaration [(name) (qualified_name)] @base)
(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)

(namespace_use_declaration) @module @import.tree
(method_declaration (visibility_modifier) @_private name: (_) @fixed (#eq? @_private "private"))
(namespace_definition name: (_) @namespace)

(assignment_expression
  left: [
    (member_access_expression name: (name) @use.write)
    (scoped_property_access_expression name: (variable_name (name) @use.write))
    (subscript_expression . (member_access_expression name: (name) @use.write))
  ])
(augmented_assignment_expression
  left: [(member_access_expression name: (name) @use.write) (scoped_property_access_expression name: (variable_name (name) @use.write))])
(update_expression argument: (member_access_expression name: (name) @use.write))
[
  (use_declaration [(name) @use.base (qualified_name (name) @use.base)])
  (base_clause [(name) @use.base (qualified_name (name) @use.base)])
  (class_interface_clause [(name) @use.base (qualified_name (name) @use.base)])
]
(member_access_expression object: (_) @receiver name: (name) @use)
(nullsafe_member_access_expression object: (_) @receiver name: (name) @use)
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @use))
(class_constant_access_expression . (_) @receiver (name) @use . (#not-eq? @use "class"))
; A callable that is written as an array.
(array_creation_expression
  . (array_element_initializer . [(variable_name) @receiver (class_constant_access_expression . (_) @receiver)] .)
  . (array_element_initializer . [(string (string_content) @call) (encapsed_string . (string_content) @call .)] .) .) @passed
(object_creation_expression . (name) @receiver.type (arguments (argument name: (name) @use.write)))
(qualified_name (namespace_name) @receiver (name) @use)
(qualified_name "\\" @receiver (name) @use)
(namespace_use_declaration) @imports
(namespace_use_clause . (name) @use)
[
  (named_type (name) @use.type) (attribute . (name) @use.type)
  (class_constant_access_expression . (name) @use.type) (scoped_call_expression scope: (name) @use.type)
  (scoped_property_access_expression scope: (name) @use.type) (binary_expression operator: "instanceof" right: (name) @use.type)
]
(primary_expression/name) @use
