; A body is the sibling of its signature.
(_
  (method_signature [
    (function_signature name: (_) @name)
    (getter_signature name: (_) @name)
    (setter_signature name: (_) @name)
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    (operator_signature "operator" . _ @name)
  ]) @method
  . (function_body) @end)
(program
  [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)] @function
  . (function_body) @end)
(local_function_declaration (lambda_expression (function_signature name: (_) @name))) @function
(declaration [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
]) @prototype
(class_definition name: (_) @name) @class
(mixin_declaration (identifier) @name) @trait
(extension_declaration name: (_) @name) @class
(extension_declaration !name class: (type_identifier) @name) @scope
(extension_type_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(type_alias "typedef" . (type_identifier) @name "=") @type
(type_alias (type_identifier) @name . (formal_parameter_list)) @type
(static_final_declaration . (identifier) @name) @constant
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @variable))
(annotation) @attribute

(declaration (initialized_identifier_list (initialized_identifier . (identifier) @name))) @field
(enum_constant name: (_) @name) @enum_member
