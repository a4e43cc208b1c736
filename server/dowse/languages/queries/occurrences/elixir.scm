; A definition's head, and a type in an attribute, have the same nodes as a call.
(call
  target: (identifier) @_keyword
  (arguments . [(call target: (identifier) @not.call) (binary_operator left: (call target: (identifier) @not.call) operator: "when")])
  (#match? @_keyword "^def(p|macrop?|guardp?|delegate|np?)?$"))
(unary_operator operator: "@" operand: (call target: (identifier) @not.call))
(unary_operator operator: "@" operand: (call target: (identifier) @_attribute) @not.call
  (#any-of? @_attribute "spec" "type" "typep" "opaque" "callback" "macrocallback"))

(call target: (identifier) @call
  (#not-match? @call "^(def(p|macrop?|guardp?|delegate|np?|module|protocol|impl|struct|exception|overridable)?|alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote)$"))
(call target: (dot left: (_) @receiver right: (identifier) @call) (arguments))
(call target: (dot left: (alias) @receiver right: (identifier) @call))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/"))

(call target: (identifier) @_keyword (arguments . (alias) @module (keywords (pair value: (alias) @alias))) (#eq? @_keyword "alias"))
(call target: (identifier) @_keyword (arguments . (alias) @module .) (#eq? @_keyword "alias"))
(call target: (identifier) @_keyword (arguments . (dot) @module @import.tree) (#eq? @_keyword "alias"))
; Imported functions are found as inherited ones are.
(call target: (identifier) @_keyword (arguments . (alias) @base) (#eq? @_keyword "import"))
