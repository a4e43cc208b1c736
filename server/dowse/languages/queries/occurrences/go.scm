[
  (function_declaration) (method_declaration) (func_literal) (function_type) (method_elem) (type_spec) (block)
  (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case)
  (default_case) (communication_case)
] @scope

(call_expression function: (identifier) @call)
(call_expression function: (selector_expression operand: (_) @receiver field: (_) @call))
; With one argument, the grammar cannot tell a generic call from a conversion.
(type_conversion_expression
  type: (generic_type type: [(type_identifier) @call (qualified_type package: (_) @receiver name: (_) @call)]))
(call_expression
  function: (index_expression operand: (identifier) @call index: (identifier) @_type)
  (#match? @_type "^([A-Z]|string$|bool$|any$|u?int[0-9]*$|float[0-9]+$)"))

(type_parameter_declaration name: (_) @generic type: (_) @type)
(parameter_declaration name: (_) @bind type: (_) @type)
(variadic_parameter_declaration name: (_) @bind)
(source_file (var_declaration (var_spec name: (identifier) @bind type: (_)? @type value: (_)? @value)))
(source_file
  (var_declaration (var_spec_list (var_spec name: (identifier) @bind type: (_)? @type value: (_)? @value))))
(var_spec name: (identifier) @bind type: (_) @type) @declaration
(var_spec . name: (identifier) @bind value: (expression_list . (_) @value)) @declaration
(var_spec name: (identifier) @bind) @declaration
(short_var_declaration
  left: (expression_list . (identifier) @bind)
  right: (expression_list . (call_expression function: (_) @_builtin arguments: (argument_list . (_) @type)))
  (#any-of? @_builtin "new" "make")) @declaration
(short_var_declaration
  left: (expression_list . (identifier) @bind) right: (expression_list . (composite_literal type: (_) @type))) @declaration
(short_var_declaration left: (expression_list . (identifier) @bind) right: (expression_list . (_) @value)) @declaration
(short_var_declaration
  left: (expression_list . (_) . (identifier) @bind) right: (expression_list . (_) . (_) @value)) @declaration
(short_var_declaration left: (expression_list (identifier) @bind)) @declaration
(block (_ (const_declaration (const_spec name: (identifier) @bind) @declaration)))
(range_clause left: (expression_list . (_) . (identifier) @bind) right: (_) @each) @declaration
(range_clause left: (expression_list (identifier) @bind)) @declaration
(receive_statement left: (expression_list (identifier) @bind)) @declaration
(type_switch_statement alias: (expression_list (identifier) @bind) value: (_) @declaration)

(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @field type: (_) @type))))
; An embedded type is both a base and a field of its own name.
(type_spec
  type: (struct_type
    (field_declaration_list
      (field_declaration
        !name
        type: [(type_identifier) @field (qualified_type name: (_) @field) (generic_type type: (_) @field)] @type @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))
(type_alias type: (_) @base)
(type_spec type: [(slice_type) (array_type) (map_type)] @base)

(function_declaration name: (_) @function result: (_) @returns)
(method_declaration name: (_) @function result: (_) @returns)
(method_elem name: (_) @function result: (_) @returns)

(package_clause (package_identifier) @namespace)
(import_spec name: (dot) @import.all path: (_) @module)
(import_spec name: (package_identifier) @alias path: (_) @module)
(import_spec !name path: (_) @module)

(assignment_statement left: (expression_list [(identifier) @use.write (selector_expression field: (_) @use.write)]))
[(inc_statement (selector_expression field: (_) @use.write)) (dec_statement (selector_expression field: (_) @use.write))]
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type)] @receiver.type
  body: (literal_value (keyed_element . (literal_element (identifier) @use.write))))
; These literals have no type of their own, or one that has no name.
[(literal_element (literal_value) @keyed) (composite_literal type: (struct_type) body: (_) @keyed)]
(literal_element (literal_value (keyed_element . (literal_element (identifier) @not.use))))
(composite_literal type: (struct_type) body: (literal_value (keyed_element . (literal_element (identifier) @not.use))))
(selector_expression operand: (_) @receiver field: (_) @use)
(qualified_type package: (_) @receiver name: (_) @use.type)
(type_identifier) @use.type
(identifier) @use
