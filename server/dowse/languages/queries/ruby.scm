(module body: (body_statement (method name: (_) @name) @method))
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(class name: (_) @path) @class
(module name: (_) @path) @module
(assignment left: (constant) @name) @constant

; Methods that a call makes: Ruby's own, Forwardable's and those of Rails.
(alias name: [(identifier) (simple_symbol)] @name @symbol) @method
(call !receiver method: (identifier) @_maker arguments: (argument_list . (simple_symbol) @name @symbol)
  (#any-of? @_maker "define_method" "define_singleton_method" "alias_method")) @method
(call !receiver method: (identifier) @_maker arguments: (argument_list . (simple_symbol) @name @symbol . [(lambda) (call)])
  (#eq? @_maker "scope")) @method
((call !receiver method: (identifier) @_maker arguments: (argument_list (simple_symbol) @name @symbol @method) @_all)
  (#eq? @_maker "delegate")
  (#not-match? @_all "\\bprefix\\b"))
(call !receiver method: (identifier) @_maker arguments: (argument_list . (_) (simple_symbol) @name @symbol @method)
  (#eq? @_maker "def_delegators"))
(call !receiver method: (identifier) @_maker arguments: (argument_list (simple_symbol) @name @symbol .)
  (#eq? @_maker "def_delegator")) @method

(call
  method: (identifier) @_maker
  arguments: (argument_list
    [
      (simple_symbol) @name @symbol @field
      (string . (string_content) @name .) @field
      (splat_argument (symbol_array (bare_symbol) @name @field))
    ])
  (#match? @_maker "^((thread_)?[cm]?attr_(reader|writer|accessor|internal)|class_attribute|config_accessor)$"))
(call !receiver method: (identifier) @_maker arguments: (argument_list (simple_symbol) @name @symbol @field) (#eq? @_maker "attr"))
(class
  body: (body_statement
    (call !receiver method: (identifier) @_maker arguments: (argument_list . (simple_symbol) @name @symbol @field)))
  (#match? @_maker "^(belongs_to|has_(one|many)(_attached)?|has_and_belongs_to_many|(alias_)?attribute)$"))
(call !receiver method: (identifier) @_maker arguments: (argument_list . (_) (simple_symbol) @name @symbol @field)
  (#eq? @_maker "store_accessor"))
(call receiver: (constant) @_type method: (identifier) @_maker arguments: (argument_list (simple_symbol) @name @symbol @field)
  (#any-of? @_type "Struct" "Data")
  (#any-of? @_maker "new" "define"))
(assignment left: [(instance_variable) (class_variable)] @name) @field @assigned
(operator_assignment left: [(instance_variable) (class_variable)] @name) @field @assigned
(left_assignment_list (instance_variable) @name @field @assigned)
