[
  (function_item) (function_signature_item) (closure_expression) (block) (match_arm) (for_expression) (if_expression)
  (while_expression) (impl_item) (trait_item) (struct_item) (enum_item) (type_item)
] @scope

(call_expression
  function: [
    (scoped_identifier
      path: [(generic_type type: (_) @receiver) (bracketed_type (qualified_type alias: (type_identifier) @receiver))]
      name: (_) @call)
    (generic_function function: (scoped_identifier path: (generic_type type: (_) @receiver) name: (_) @call))
  ])
(call_expression
  function: [
    (identifier) @call
    (field_expression value: (_) @receiver field: (field_identifier) @call)
    (scoped_identifier path: (_) @receiver name: (_) @call)
  ])
(generic_function
  function: [
    (identifier) @call
    (field_expression value: (_) @receiver field: (field_identifier) @call)
    (scoped_identifier path: (_) @receiver name: (_) @call)
  ])
(arguments (scoped_identifier path: (_) @receiver name: (_) @call) @passed (#match? @call "^[a-z]"))
(macro_invocation macro: [(identifier) @macro (scoped_identifier name: (_) @macro)])
; What is quoted runs in another program, or never.
(macro_invocation macro: (_) @_name (token_tree) @tokens (#not-match? @_name "quote|stringify"))
(macro_rule right: (_) @tokens)

(type_parameter name: (_) @generic @bind bounds: (_)? @type)
(where_predicate left: (type_identifier) @generic @bind bounds: (_) @type)
(self_parameter (self) @bind)
(parameter pattern: (identifier) @bind type: (_) @type)
(call_expression
  function: (field_expression value: (_) @each field: (_) @_method)
  arguments: (arguments . (closure_expression parameters: (closure_parameters . (identifier) @bind .)))
  (#any-of? @_method "map" "for_each" "filter" "filter_map" "flat_map" "find" "any" "all" "position" "retain"))
(closure_parameters (identifier) @bind)
(let_declaration pattern: (identifier) @bind type: (_)? @type value: (_)? @value) @declaration
(let_declaration
  pattern: (tuple_struct_pattern type: (_) @_variant (identifier) @bind) value: (_) @value
  (#any-of? @_variant "Some" "Ok")) @declaration
(let_condition
  pattern: (tuple_struct_pattern type: (_) @_variant (identifier) @bind) value: (_) @value
  (#any-of? @_variant "Some" "Ok")) @declaration
(for_expression pattern: (identifier) @bind value: (_) @each @declaration)
(let_declaration pattern: (tuple_pattern (identifier) @bind)) @declaration
(tuple_struct_pattern "(" (identifier) @bind (#match? @bind "^[a-z_]"))
(match_pattern . (identifier) @bind (#match? @bind "^[a-z_]"))
(tuple_pattern (identifier) @bind (#match? @bind "^[a-z_]"))
(or_pattern (identifier) @bind (#match? @bind "^[a-z_]"))
(captured_pattern . (identifier) @bind)
(let_condition pattern: (identifier) @bind (#match? @bind "^[a-z_]")) @declaration
(const_parameter name: (_) @bind)
(slice_pattern (identifier) @bind (#match? @bind "^[a-z_]"))
(ref_pattern (identifier) @bind)
(mut_pattern (identifier) @bind)
(reference_pattern (identifier) @bind (#match? @bind "^[a-z_]"))
(field_pattern [name: (shorthand_field_identifier) @bind pattern: (identifier) @bind] (#match? @bind "^[a-z_]"))
(const_item name: (_) @bind type: (_) @type)
(static_item name: (_) @bind type: (_) @type)

(struct_item body: (field_declaration_list (field_declaration name: (_) @field type: (_) @type)))
(enum_item name: (_) @type body: (enum_variant_list (enum_variant name: (_) @field)))

(function_item name: (_) @function return_type: (_) @returns)
(function_signature_item name: (_) @function return_type: (_) @returns)

(impl_item trait: (_) @base type: (_) @owner)
(trait_item bounds: (_) @base)
(associated_type bounds: (_) @base)
(type_item type: (_) @base)

(use_declaration argument: (_) @module @import.tree)
(extern_crate_declaration name: (_) @module alias: (_) @alias)

(impl_item type: (_) @extended body: (declaration_list (function_item name: (_) @extension)))

(assignment_expression left: [(identifier) @use.write (field_expression field: (_) @use.write)])
(compound_assignment_expr left: [(identifier) @use.write (field_expression field: (_) @use.write)])
(impl_item
  trait: [
    (type_identifier) @use.base
    (scoped_type_identifier name: (_) @use.base)
    (generic_type type: [(type_identifier) @use.base (scoped_type_identifier name: (_) @use.base)])
  ])
(trait_item bounds: (trait_bounds [(type_identifier) @use.base (generic_type type: (type_identifier) @use.base)]))
(struct_expression
  name: (_) @receiver
  body: (_ [(field_initializer field: (field_identifier) @use.write) (shorthand_field_initializer (identifier) @use.write)]))
(struct_pattern type: (_) @receiver (field_pattern name: (_) @use))
(field_expression value: (_) @receiver field: (field_identifier) @use)
(scoped_identifier path: (generic_type type: (_) @receiver) name: (identifier) @use)
(scoped_identifier path: (_) @receiver name: (identifier) @use)
; These may name a variant as well as a type.
(struct_expression name: [(type_identifier) @use (scoped_type_identifier path: (_) @receiver name: (_) @use)])
(struct_pattern type: [(type_identifier) @use (scoped_type_identifier path: (_) @receiver name: (_) @use)])
(scoped_type_identifier path: (_) @receiver name: (_) @use.type)
(generic_type type: (_) @receiver.type type_arguments: (type_arguments (type_binding name: (_) @use.type)))
[(macro_invocation (token_tree) @use.tokens) (macro_rule right: (_) @use.tokens)]
(use_declaration) @imports
[(lifetime (identifier) @not.use) (label (identifier) @not.use) (attribute . (identifier) @not.use)]
((type_identifier) @use.type (#not-eq? @use.type "Self"))
((identifier) @use (#not-eq? @use "Self"))
