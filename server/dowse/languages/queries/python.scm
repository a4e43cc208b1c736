(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(type_alias_statement left: (type) @path) @type
(module (assignment left: (identifier) @name) @value)
(class_definition body: (block (assignment left: (identifier) @name) @constant) (#match? @name "^_*[A-Z][A-Z0-9_]*$"))

(decorator) @attribute
(function_definition body: (block . (string) @docstring))
(class_definition body: (block . (string) @docstring))

(class_definition body: (block (assignment left: (identifier) @name) @field))
(assignment left: (attribute object: (identifier) @_self attribute: (identifier) @name) (#eq? @_self "self")) @field @assigned
(assignment
  left: (pattern_list (attribute object: (identifier) @_self attribute: (identifier) @name) @field @assigned)
  (#eq? @_self "self"))
