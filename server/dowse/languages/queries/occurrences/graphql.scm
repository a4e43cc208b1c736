(implements_interfaces (named_type) @use.base @base)
(named_type) @use.type
(fragment_spread (fragment_name) @call)
(directive (name) @macro)
(type_extension (_ (name) @extension))
(operation_definition (name) @private)
