; As a path, a name loses its quotes.
(create_table (object_reference name: (_) @path)) @struct
(create_view (object_reference name: (_) @path)) @struct
(create_materialized_view (object_reference name: (_) @path)) @struct
(create_type (object_reference name: (_) @path)) @type
(create_function (keyword_function) . (object_reference name: (_) @path)) @function
(create_trigger [(keyword_trigger) (keyword_exists)] . (object_reference name: (_) @path)) @function
(create_index column: (_) @path) @variable
(create_sequence [(keyword_sequence) (keyword_exists)] . (object_reference name: (_) @path)) @variable
(create_schema (keyword_schema) . (identifier) @path) @module
