(Block) @scope
(Decl (FnProto)) @scope

(SuffixExpr variable_type_function: (IDENTIFIER) @call . (FnCallArguments))
(FieldOrFnCall function_call: (IDENTIFIER) @call) @link

(VarDecl
  variable_type_function: (IDENTIFIER) @alias
  (ErrorUnionExpr
    (SuffixExpr (BUILTINIDENTIFIER) @_loader . (FnCallArguments (_) @module) . (FieldOrFnCall field_access: (_) @imported) .))
  (#eq? @_loader "@import"))
(VarDecl
  variable_type_function: (IDENTIFIER) @alias
  (ErrorUnionExpr (SuffixExpr (BUILTINIDENTIFIER) @_loader . (FnCallArguments (_) @module) .))
  (#eq? @_loader "@import"))

(ContainerField field_member: (IDENTIFIER) @field ":" . (_) @type)
(VarDecl variable_type_function: (IDENTIFIER) @bind ":" . (_) @type)
(VarDecl variable_type_function: (IDENTIFIER) @bind "=" . (_) @value)
(ParamDecl parameter: (IDENTIFIER) @bind (ParamType) @type)
(FnProto function: (IDENTIFIER) @function (ErrorUnionExpr) @returns .)
