(package_statement name: (package) @path (block)) @module @absolute
(class_statement name: (package) @path (block)) @class @absolute
(package_statement name: (package) @path) @module @open @absolute
(class_statement name: (package) @path) @class @open @absolute

(subroutine_declaration_statement name: (bareword) @path body: (_) (#match? @path "::")) @function @absolute
(subroutine_declaration_statement name: (bareword) @path body: (_)) @function
(method_declaration_statement name: (bareword) @name) @method
(assignment_expression
  left: (glob (varname) @path)
  right: (anonymous_subroutine_expression)
  (#match? @path "^\\w+(::\\w+)+$")) @function @absolute
(assignment_expression
  left: (glob (varname) @path)
  right: (anonymous_subroutine_expression)
  (#match? @path "^\\w+$")) @function

(use_statement module: (package) @_pragma (list_expression . (autoquoted_bareword) @name) (#eq? @_pragma "constant")) @constant
(use_statement
  module: (package) @_pragma
  (anonymous_hash_expression (list_expression (autoquoted_bareword) @name @constant))
  (#eq? @_pragma "constant"))
(assignment_expression left: (variable_declaration "our" variable: (_ (varname) @name))) @value

; An attribute of Moose, Moo or Mojo::Base.
(expression_statement
  (ambiguous_function_call_expression
    function: (function) @_keyword
    .
    arguments: [(autoquoted_bareword) @name (string_literal (string_content) @name)])
  (#eq? @_keyword "has")
  (#match? @name "^\\w+$")) @field

; POD that starts with the file's own name is about the file.
((pod) @doc (#not-match? @doc "=head1 NAME"))
