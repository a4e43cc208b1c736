; What JavaScript and TypeScript share. Each one's own file comes first, since it knows more of a binding.
[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function) (arrow_function)
  (method_definition)
] @scope @scope.function
[(statement_block) (for_in_statement) (for_statement) (catch_clause) (switch_body)] @scope

(call_expression function: (identifier) @call (#not-eq? @call "require"))
(call_expression function: (super) @call)
(call_expression function: (member_expression object: (_) @receiver property: (_) @call))
(call_expression function: (await_expression (identifier) @call))
(call_expression function: (await_expression (member_expression object: (_) @receiver property: (_) @call)))
(new_expression constructor: (identifier) @call)
(new_expression constructor: (member_expression object: (_) @receiver property: (_) @call))
(decorator (identifier) @call)

(import_statement (import_clause (identifier) @alias @import.default) source: (_) @module)
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module)
(import_statement (import_clause (named_imports (import_specifier name: _ @imported alias: _? @alias))) source: (_) @module)
(export_statement (export_clause (export_specifier name: _ @imported alias: _? @alias)) source: (_) @module)
(export_statement (namespace_export (identifier) @alias) source: (_) @module)
(export_statement "*" @import.all source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @exported alias: _ @alias)) !source)
(export_statement "default" [(identifier) @exported (_ name: (_) @exported)])
(assignment_expression
  left: (member_expression) @_target right: [(identifier) @exported (_ name: (_) @exported)]
  (#eq? @_target "module.exports"))
(export_statement "default" value: (_) @default)
(assignment_expression left: (member_expression) @_target right: (_) @default (#eq? @_target "module.exports"))
(arrow_function body: (call_expression function: (import)) @loaded)
(variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @imported (pair_pattern key: (_) @imported value: (identifier) @alias)])
  ]
  value: [
    (call_expression function: (_) @_loader arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (_) @_loader arguments: (arguments . (string) @module)))
  ]
  (#any-of? @_loader "require" "import"))
(variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (_) @_loader arguments: (arguments . (string) @module)) property: (_) @imported)
  (#eq? @_loader "require"))

(assignment_expression left: (member_expression object: (this) property: (_) @field) right: (_) @value)
(variable_declarator name: (identifier) @bind value: (_)? @value)
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @bind
    (object_assignment_pattern left: (shorthand_property_identifier_pattern) @bind)
    (pair_pattern key: (property_identifier) @key value: (identifier) @bind)
  ])
  value: (_) @from)
(variable_declarator name: (array_pattern) @unpacked value: (_) @from)
(for_in_statement left: (identifier) @bind "of" right: (_) @each)
(for_in_statement kind: _ left: (identifier) @bind)
(call_expression
  function: (member_expression object: (call_expression function: (import)) @value)
  arguments: (arguments . (arrow_function parameter: (identifier) @bind)))
(call_expression
  function: (member_expression object: (_) @each property: (_) @_method)
  arguments: (arguments . (arrow_function parameter: (identifier) @bind))
  (#any-of? @_method "map" "forEach" "filter" "find" "some" "every" "flatMap"))
(arrow_function parameter: (identifier) @bind)
(catch_clause parameter: (identifier) @bind)
(array_pattern (identifier) @bind)
(pair_pattern value: (identifier) @bind)
(shorthand_property_identifier_pattern) @bind
(rest_pattern (identifier) @bind)
(arguments (function_expression name: (_) @bind))
[
  (function_declaration name: (_) @hoisted) (generator_function_declaration name: (_) @hoisted)
  (class_declaration name: (_) @hoisted)
] @declaration
(variable_declaration (variable_declarator name: (identifier) @var @let))
(lexical_declaration "let" (variable_declarator name: (identifier) @let))
(assignment_expression left: (identifier) @assigned right: (_) @value)

(object (method_definition name: (_) @member))
(pair key: (property_identifier) @member value: [(arrow_function) (function_expression) (generator_function)])
(program
  (expression_statement
    (assignment_expression left: (member_expression object: (identifier) @owner property: (_) @entry) right: (_) @value)))
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @entry) right: (_) @value
  (#any-of? @owner "exports" "module.exports"))

(method_definition ["get" "set"] name: (_) @property)
(return_statement (_) @returned)
(arrow_function body: [(call_expression) (new_expression) (parenthesized_expression (object))] @returned)

(assignment_expression left: [(identifier) @use.write (member_expression property: (_) @use.write)])
(augmented_assignment_expression left: [(identifier) @use.write (member_expression property: (_) @use.write)])
(update_expression argument: [(identifier) @use.write (member_expression property: (_) @use.write)])
(member_expression object: (_) @receiver property: (_) @use)
(subscript_expression object: (_) @receiver index: (string (string_fragment) @use))
[(object) (object_pattern)] @keyed
[(import_statement) (export_clause)] @imports
[(identifier) (shorthand_property_identifier)] @use
