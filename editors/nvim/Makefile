TOOLS := ../../.tools/lua-lint

.PHONY: lint format

lint: $(TOOLS)/.ready
	$(TOOLS)/bin/selene --quiet . ../../tests/editors/nvim
	$(TOOLS)/bin/stylua --config-path stylua.toml --check . ../../tests/editors/nvim

format: $(TOOLS)/.ready
	$(TOOLS)/bin/stylua --config-path stylua.toml . ../../tests/editors/nvim

$(TOOLS)/.ready:
	@command -v micromamba >/dev/null || { echo "Linting Lua needs micromamba on PATH, to install selene and stylua." >&2; exit 1; }
	micromamba create -q -y -p "$(abspath $(TOOLS))" -c conda-forge selene=0.29 stylua=2.5
	touch $@
