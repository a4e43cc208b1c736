; The record respells `variable`, `locals`, `data` and `ephemeral`. A label may be quoted or bare.
(config_file (body
  (block . (identifier) @owner . [(string_lit (template_literal) @name) (identifier) @name] . (block_start)) @variable)
  (#any-of? @owner "var" "output"))
(config_file (body
  (block . (identifier) @owner . [(string_lit (template_literal) @name) (identifier) @name] . (block_start)) @module)
  (#any-of? @owner "module" "provider" "check"))
(config_file (body (block . (identifier) @name . (block_start)) @scope) (#eq? @name "local"))
(block . (identifier) @_block . (block_start) (body (attribute . (identifier) @name) @constant) (#eq? @_block "local"))
(config_file (body
  (block
    . (identifier) @_block . [(string_lit) (identifier)] @owner
    . [(string_lit (template_literal) @name) (identifier) @name]) @struct)
  (#eq? @_block "resource"))
(config_file (body
  (block . (identifier) @owner . [(string_lit (template_literal) @name) (identifier) @name] . (block_start)) @struct)
  (#match? @owner "^(data|ephemeral)-"))
(block . (identifier) @_block (body (attribute . (identifier) @_key) @docstring)
  (#any-of? @_block "var" "output") (#eq? @_key "description"))
