; Packer, Nomad, Terragrunt and others name blocks of their own: `job "web"`, `source "docker" "base"`.
(config_file (body (block . (identifier) @owner (string_lit (template_literal) @name) . (block_start)) @struct))
