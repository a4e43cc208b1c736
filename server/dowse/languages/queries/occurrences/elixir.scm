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
(unary_operator
  operator: "&" operand: (binary_operator left: (call target: (dot left: (_) @receiver right: (identifier) @call)) operator: "/") @passed)
(call target: (dot left: (_) @receiver right: (identifier) @call) (arguments))
(call target: (dot left: (alias) @receiver right: (identifier) @call))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/") @passed)

(call target: (identifier) @_keyword (arguments . (alias) @module (keywords (pair value: (alias) @alias))) (#eq? @_keyword "alias"))
(call target: (identifier) @_keyword (arguments . (alias) @module .) (#eq? @_keyword "alias"))
(call target: (identifier) @_keyword (arguments . (dot) @module @import.tree) (#eq? @_keyword "alias"))
; Imported functions are found as inherited ones are.
(call target: (identifier) @_keyword (arguments . (alias) @base) (#any-of? @_keyword "import" "behaviour" "defimpl"))

; A bare name is a variable, so the uses are modules, attributes, types and the keys of structs.
(call target: (identifier) @_keyword (arguments . (alias) @use.base @dotted) (#any-of? @_keyword "use" "behaviour" "defimpl"))
(call target: (identifier) @_keyword (arguments . [(alias) (dot)] @imports) (#any-of? @_keyword "alias" "import" "require"))
(call
  target: (identifier) @_keyword
  (arguments . (alias) @receiver (keywords (pair value: (list (keywords (pair key: (keyword) @use @symbol))))))
  (#eq? @_keyword "import"))
(unary_operator operator: "@" operand: (identifier) @use)
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_keyword (arguments (binary_operator left: (call target: (identifier) @imports))))
  (#eq? @_keyword "spec"))
(map (struct (_) @receiver) (map_content (binary_operator right: (keywords (pair key: (keyword) @use.write @symbol)))))
(map (struct (_) @receiver) (map_content (keywords (pair key: (keyword) @use @symbol))))
(map_content (binary_operator left: (_) @receiver operator: "|" right: (keywords (pair key: (keyword) @use.write @symbol))))
(dot left: (_) @receiver right: (identifier) @use)
(call target: (identifier) @_keyword (arguments . (atom) @use @symbol .) (#eq? @_keyword "plug"))
(call target: (identifier) @use (arguments "(") (#not-match? @use "^(def|unquote|if$)"))
(unary_operator operator: "@" operand: (call (arguments (binary_operator left: (call target: (identifier) @use)))))
(binary_operator operator: "::" right: (identifier) @use.type)
(alias) @use @dotted
