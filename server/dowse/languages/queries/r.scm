(binary_operator
  lhs: [(identifier) @name @symbol (string (string_content) @name) (extract_operator) @path]
  operator: ["<-" "<<-" "="]
  rhs: [(function_definition) (binary_operator operator: ["<-" "<<-" "="] rhs: (function_definition))]) @function
(binary_operator lhs: (parenthesized_expression (function_definition)) operator: ["->" "->>"] rhs: (identifier) @name) @function

; A class of R6, S4, S7 or ggplot2 goes by the variable that holds its generator, or else by its first argument.
(binary_operator
  lhs: (identifier) @name
  operator: ["<-" "<<-" "="]
  rhs: (call function: [(identifier) @_maker (namespace_operator rhs: (identifier) @_maker)])
  (#any-of? @_maker "R6Class" "setRefClass" "setClass" "new_class" "ggproto")) @class
(program
  (call
    function: [(identifier) @_maker (namespace_operator rhs: (identifier) @_maker)]
    arguments: (arguments . (argument value: (string (string_content) @name)))) @class
  (#any-of? @_maker "setClass" "setRefClass" "setClassUnion"))
(call
  function: [(identifier) @_maker (namespace_operator rhs: (identifier) @_maker)]
  arguments: (arguments . (argument value: (string (string_content) @name)))
  (#any-of? @_maker "setGeneric" "setMethod" "setReplaceMethod")) @function

(argument
  name: (identifier) @_part
  value: (call arguments: (arguments (argument name: (identifier) @name @symbol value: (function_definition)) @method))
  (#any-of? @_part "public" "private" "active" "methods"))
(argument
  name: (identifier) @_part
  value: (call arguments: (arguments (argument name: (identifier) @name @symbol) @field))
  (#any-of? @_part "public" "private" "slots" "representation"))
(call
  function: [(identifier) @_maker (namespace_operator rhs: (identifier) @_maker)]
  arguments: (arguments (argument name: (identifier) @name value: (function_definition)) @method)
  (#eq? @_maker "ggproto"))

(program (binary_operator lhs: (identifier) @name @symbol operator: ["<-" "<<-" "="]) @value)
