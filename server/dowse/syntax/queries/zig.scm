(Decl (FnProto function: (_) @name) (Block)) @function
(TestDecl [(STRINGLITERALSINGLE) (IDENTIFIER)] @name) @function
(Decl
  (VarDecl
    variable_type_function: (_) @name
    (ErrorUnionExpr (SuffixExpr . (ContainerDecl (ContainerDeclType ["struct" "union" "opaque"])) .)))) @struct
(Decl
  (VarDecl
    variable_type_function: (_) @name
    (ErrorUnionExpr (SuffixExpr . [(ContainerDecl) (ErrorSetDecl)] .)))) @enum
((Decl (VarDecl "const" variable_type_function: (_) @name)) @constant
  (#not-match? @constant "^const \\w+ = (@import\\(|std\\.[\\w.]+;)"))
(Decl (VarDecl "var" variable_type_function: (_) @name)) @variable
