(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @prototype
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(mod_item name: (_) @name body: (_)) @module
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
(macro_definition name: (_) @name) @macro

(impl_item
  type: [
    (type_identifier) @name
    (primitive_type) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
    (dynamic_type trait: (_) @path)
    (reference_type type: [(type_identifier) (primitive_type) (generic_type)] @path)
    (reference_type type: [(array_type) (tuple_type)] @name)
    (array_type) @name
    (tuple_type) @name
    (unit_type) @name
  ]) @scope

(attribute_item) @attribute

(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @enum_member
