; Telling types by their text compiles many times faster than by their nodes.
(Decl (FnProto function: (IDENTIFIER) @name) (Block)) @function
(TestDecl [(STRINGLITERALSINGLE) (IDENTIFIER)] @name) @function
((VarDecl variable_type_function: (IDENTIFIER) @name) @struct
  (#match? @struct "^const \\w+ = (extern |packed )?(struct|union|opaque)\\b"))
((VarDecl variable_type_function: (IDENTIFIER) @name) @enum
  (#match? @enum "^const \\w+ = (enum\\b|error\\s*\\{)"))
(Decl
  (VarDecl variable_type_function: (IDENTIFIER) @name) @constant
  (#not-match? @constant "^var |^const \\w+ = (@import\\(|std\\.[\\w.]+;)"))
((VarDecl variable_type_function: (IDENTIFIER) @name) @variable (#match? @variable "^var "))

(ContainerField field_member: (IDENTIFIER) @name) @field
(ContainerField . (ErrorUnionExpr (SuffixExpr . variable_type_function: (IDENTIFIER) @name .))) @enum_member
(ErrorSetDecl (IDENTIFIER) @name @enum_member)
