(contract_declaration name: (_) @name) @class
(library_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(user_defined_type_definition name: (_) @name) @type
(function_definition name: (_) @name body: (_)) @function
(function_definition name: (_) @name !body) @prototype
(modifier_definition name: (_) @name) @method
(constructor_definition "constructor" @name) @method
(fallback_receive_definition ["fallback" "receive"] @name) @method
; Events and errors are declared and raised as functions are called.
(event_definition name: (_) @name) @prototype
(error_declaration name: (_) @name) @prototype
(constant_variable_declaration name: (_) @name) @constant
(state_variable_declaration "constant" name: (_) @name) @constant

(state_variable_declaration name: (_) @name) @field
(struct_member name: (_) @name) @field
(enum_value) @name @enum_member
