; Follows c.scm. Namespaces are left out of names, like packages.
(function_definition
  declarator: [
    (function_declarator declarator: (qualified_identifier) @path)
    (_ (function_declarator declarator: (qualified_identifier) @path))
    (qualified_identifier) @path
  ]) @method
(function_definition
  declarator: [
    (function_declarator declarator: [(field_identifier) (destructor_name) (operator_name) (template_function)] @path)
    (_ (function_declarator declarator: [(field_identifier) (operator_name) (template_function)] @path))
    (reference_declarator (function_declarator declarator: (identifier) @path))
    (operator_cast) @path
  ]
  body: (_)) @function
(function_definition
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (parameter_declaration) @owner . (parameter_declaration) @name .))
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @function

(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @path)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @path))
  ]) @prototype
(field_declaration_list
  [
    (declaration declarator: [(function_declarator declarator: (_) @path) (operator_cast) @path]) @prototype
    (template_declaration
      (declaration
        declarator: [(function_declarator declarator: (_) @path) (_ (function_declarator declarator: (_) @path))]) @prototype)
  ]
  (#not-match? @path "^[A-Z0-9]+_[A-Z0-9_]+$"))

(class_specifier name: (_) @path body: (_)) @class
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(field_declaration (storage_class_specifier) (type_qualifier) declarator: (field_identifier) @name default_value: (_)) @constant

(template_declaration "template" @attribute parameters: (_) @attribute)
