; What JavaScript and TypeScript share. TypeScript's own file comes first, since it knows more of a binding.
[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function) (arrow_function)
  (method_definition) (statement_block) (for_in_statement) (for_statement) (catch_clause)
] @scope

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
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @bind) value: (_) @from)
(for_in_statement left: (identifier) @bind "of" right: (_) @each)
(call_expression
  function: (member_expression object: (_) @each property: (_) @_method)
  arguments: (arguments . (arrow_function parameter: (identifier) @bind))
  (#any-of? @_method "map" "forEach" "filter" "find" "some" "every" "flatMap"))
(arrow_function parameter: (identifier) @bind)
(catch_clause parameter: (identifier) @bind)
(array_pattern (identifier) @bind)
(pair_pattern value: (identifier) @bind)
(shorthand_property_identifier_pattern) @bind

(method_definition ["get" "set"] name: (_) @property)
(return_statement (_) @returned)
(arrow_function body: [(call_expression) (new_expression)] @returned)

(assignment_expression left: [(identifier) @use.write (member_expression property: (_) @use.write)])
(augmented_assignment_expression left: [(identifier) @use.write (member_expression property: (_) @use.write)])
(update_expression argument: [(identifier) @use.write (member_expression property: (_) @use.write)])
(member_expression object: (_) @receiver property: (_) @use)
(variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @use (pair_pattern key: (property_identifier) @use)])
  value: (_) @receiver)
[(import_statement) (export_clause)] @imports
[(identifier) (shorthand_property_identifier)] @use
