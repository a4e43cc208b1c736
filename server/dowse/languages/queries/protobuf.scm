(message (message_name) @name) @struct
(enum (enum_name) @name) @enum
(enum_field . (identifier) @name) @enum_member
(service (service_name) @name) @interface
(rpc (rpc_name) @name) @method
[(field (identifier) @name) (map_field (identifier) @name) (oneof_field (identifier) @name)] @field
; The fields of a `oneof` are their message's, so its name holds none of them.
(oneof . (identifier) @name @field)
