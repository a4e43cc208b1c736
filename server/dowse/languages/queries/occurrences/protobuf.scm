(package (full_ident) @namespace)
(import path: (_) @opened)
; Each part of `post.Box.Lid` may be a type, and has the whole as its receiver.
(message_or_enum_type (identifier) @use.type) @receiver
(extend (full_ident (identifier) @use.type) @receiver)
