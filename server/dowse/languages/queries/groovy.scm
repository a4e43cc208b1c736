; This reads the skeleton that `groovy_skeleton.py` draws, not Groovy as it is written.
((block . (unit) @_keyword . (_ (unit) @name)) @class (#any-of? @_keyword "class" "record"))
((block . (unit) @_keyword . (_ (unit) @name)) @interface (#eq? @_keyword "interface"))
((block . (unit) @_keyword . (_ (unit) @name)) @trait (#eq? @_keyword "trait"))
((block . (unit) @_keyword . (_ (unit) @name)) @enum (#eq? @_keyword "enum"))
((block . (unit) @name) @function (#not-match? @name "^(class|record|interface|trait|enum)$"))
(block . (string) @name @quoted) @function
((_ . (unit) @_mark . (unit) @name) @value (#eq? @_mark "v"))
((_ . (unit) @_mark . (unit) @name) @constant (#eq? @_mark "f") (#match? @name "^[A-Z][A-Z0-9_]+$"))
((_ . (unit) @_mark . (unit) @name) @field (#eq? @_mark "f"))
((block . (unit) @_keyword (_ (unit) @name @enum_member) @_line)
  (#eq? @_keyword "enum")
  (#match? @_line "^\\w+\\s*(,[\\w\\s,]*)?$"))
; A task without a body.
(source_file (command . (unit) @name .) @function)
(number) @attribute
