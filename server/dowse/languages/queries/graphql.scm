; An extension is one more part of its type.
[(object_type_definition (name) @name) (object_type_extension (name) @name)] @class
[(interface_type_definition (name) @name) (interface_type_extension (name) @name)] @interface
[(input_object_type_definition (name) @name) (input_object_type_extension (name) @name)] @struct
[(enum_type_definition (name) @name) (enum_type_extension (name) @name)] @enum
[(union_type_definition (name) @name) (union_type_extension (name) @name)] @type
[(scalar_type_definition (name) @name) (scalar_type_extension (name) @name)] @type
[(operation_definition (name) @name) (fragment_definition (fragment_name) @name)] @function
(directive_definition (name) @name) @macro
; A field that takes arguments is searched for as a method is.
(field_definition (name) @name (arguments_definition)) @method
(field_definition (name) @name) @field
(input_fields_definition (input_value_definition (name) @name) @field)
(enum_value_definition (enum_value) @name) @enum_member
; Other descriptions would be taken for those of the type around them.
(type_definition (_ (description) @docstring))
(directive_definition (description) @docstring)
(field_definition (description) @docstring (arguments_definition))
