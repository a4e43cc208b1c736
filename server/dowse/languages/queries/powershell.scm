(function_statement (function_name) @name) @function
(class_statement . (simple_name) @name) @class
(class_method_definition (simple_name) @name) @method
(class_property_definition (variable) @name @symbol) @field
(enum_statement (simple_name) @name) @enum
(enum_member (simple_name) @name) @enum_member

; Help may stand at the start or the end of a function's body, as well as above it.
(function_statement
  [(comment) @docstring (script_block (comment) @docstring)]
  (#match? @docstring "(?i)^<#[\\s\\S]*\\.(synopsis|description)\\b"))
((comment) @doc . (function_statement) (#match? @doc "(?i)^<#[\\s\\S]*\\.(synopsis|description)\\b"))
(program
  (comment) @doc
  .
  (statement_list . (function_statement))
  (#match? @doc "(?i)^<#[\\s\\S]*\\.(synopsis|description)\\b"))
