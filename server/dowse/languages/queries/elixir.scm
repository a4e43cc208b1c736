(call
  target: (identifier) @_keyword
  (arguments
    .
    [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
    ])
  (#any-of? @_keyword "def" "defp" "defdelegate" "defguard" "defguardp" "defn" "defnp")
  (#not-eq? @name "unquote")) @function
(call
  target: (identifier) @_keyword
  (arguments
    .
    [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
    ])
  (#any-of? @_keyword "defmacro" "defmacrop")
  (#not-eq? @name "unquote")) @macro
(call target: (identifier) @_keyword (arguments . (alias) @path) (#eq? @_keyword "defmodule")) @module
(call target: (identifier) @_keyword (arguments . (alias) @path) (#eq? @_keyword "defprotocol")) @interface
(call
  target: (identifier) @_keyword
  (arguments . (alias) @owner (keywords (pair value: (alias) @path)))
  (#eq? @_keyword "defimpl")) @module

(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_keyword
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_keyword "type" "typep" "opaque")) @type
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword (arguments (binary_operator left: (call target: (identifier) @name))))
  (#any-of? @_keyword "callback" "macrocallback")) @prototype
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-match? @name "^(\\w*doc|spec|typep?|opaque|\\w*callbacks?|impl|behaviour|derive|deprecated|compile|dialyzer|\\w*tag|enforce_keys|\\w+_compile|external_resource)$")) @constant

(unary_operator operand: (call target: (identifier) @_keyword) (#any-of? @_keyword "doc" "typedoc")) @doc
(unary_operator operand: (call target: (identifier) @_keyword) (#eq? @_keyword "moduledoc")) @docstring
(unary_operator operand: (call target: (identifier) @_keyword) (#any-of? @_keyword "spec" "impl" "deprecated")) @attribute

(call
  target: (identifier) @_keyword
  (arguments
    [
      (list (atom) @name @symbol @field)
      (list (keywords (pair key: (keyword) @name @symbol) @field))
      (keywords (pair key: (keyword) @name @symbol) @field)
    ])
  (#any-of? @_keyword "defstruct" "defexception"))
