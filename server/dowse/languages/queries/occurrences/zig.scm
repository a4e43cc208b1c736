[(Block) (IfStatement) (IfExpr) (LoopStatement) (LoopExpr) (SwitchProng)] @scope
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
[(Payload (IDENTIFIER) @bind) (PtrPayload (IDENTIFIER) @bind) (PtrIndexPayload (IDENTIFIER) @bind) (PtrListPayload (IDENTIFIER) @bind)]
(ParamDecl parameter: (IDENTIFIER) @bind (ParamType) @type)
(FnProto function: (IDENTIFIER) @function (ErrorUnionExpr) @returns .)

(AssignExpr . (ErrorUnionExpr (SuffixExpr [variable_type_function: (IDENTIFIER) @use.write (FieldOrFnCall field_access: (_) @use.write)] .)) . (AssignOp))
(SuffixExpr (BUILTINIDENTIFIER) @_loader . (FnCallArguments) . (FieldOrFnCall field_access: (_) @imports) . (#eq? @_loader "@import"))
(FieldOrFnCall field_access: (IDENTIFIER) @use) @link
(_ (ErrorUnionExpr) @receiver . (InitList (FieldInit field_member: (_) @use.write)))
(FieldInit "." @receiver field_member: (_) @use.write)
(SuffixExpr "." @receiver . (IDENTIFIER) @use)
(SuffixExpr variable_type_function: (IDENTIFIER) @use)
