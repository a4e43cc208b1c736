--- Attaches a stand-in for a language's own server, which knows one symbol.
local uri = vim.uri_from_bufnr(0)
local start = { line = 0, character = 0 }
local answers = {
  initialize = { capabilities = { workspaceSymbolProvider = true, definitionProvider = true } },
  ["workspace/symbol"] = {
    { name = "from_other", kind = 12, location = { uri = uri, range = { start = start, ["end"] = start } } },
  },
}

vim.lsp.start({
  name = "other",
  cmd = function(dispatchers)
    local is_closing = false
    local function close()
      is_closing = true
      dispatchers.on_exit(0, 0)
    end
    return {
      request = function(method, _, callback)
        vim.schedule(function()
          callback(nil, answers[method])
        end)
        return true, 1
      end,
      notify = function(method)
        return method ~= "exit" or close()
      end,
      is_closing = function()
        return is_closing
      end,
      terminate = close,
    }
  end,
})
