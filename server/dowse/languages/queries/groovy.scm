; This reads the skeleton that `groovy_skeleton.py` draws, not Groovy as it is written.
((_ (unit) @_keyword . (block . (unit) @name)) @class (#any-of? @_keyword "class" "record"))
((_ (unit) @_keyword . (block . (unit) @name)) @interface (#eq? @_keyword "interface"))
((_ (unit) @_keyword . (block . (unit) @name)) @trait (#eq? @_keyword "trait"))
((_ (unit) @_keyword . (block . (unit) @name)) @enum (#eq? @_keyword "enum"))
(block . (unit) @name) @function
(block . (string) @name @quoted) @function
((_ . (unit) @_mark . (unit) @name) @value (#eq? @_mark "v"))
((_ . (unit) @_mark . (unit) @name) @constant (#eq? @_mark "f") (#match? @name "^[A-Z][A-Z0-9_]+$"))
((_ . (unit) @_mark . (unit) @name) @field (#eq? @_mark "f"))
((_ (unit) @_keyword . (block (_ (unit) @name @enum_member) @_line))
  (#eq? @_keyword "enum")
  (#match? @_line "^\\w+\\s*(,[\\w\\s,]*)?$"))
; A task without a body.
(source_file (command . (unit) @name .) @function)
(number) @attribute
