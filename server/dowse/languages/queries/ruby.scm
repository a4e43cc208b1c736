(module body: (body_statement (method name: (_) @name) @method))
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(class name: (_) @path) @class
(module name: (_) @path) @module
(assignment left: (constant) @name) @constant

(call !receiver method: (identifier) @_maker arguments: (argument_list (simple_symbol) @name @symbol @field)
  (#match? @_maker "^([cm]?attr_(reader|writer|accessor)|attr|class_attribute)$"))
(assignment left: [(instance_variable) (class_variable)] @name) @field @assigned
(operator_assignment left: [(instance_variable) (class_variable)] @name) @field @assigned
(left_assignment_list (instance_variable) @name @field @assigned)
