if vim.g.loaded_dowse then
  return
end
vim.g.loaded_dowse = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Dowse needs Neovim 0.11 or later.", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Dowse", function(call)
  require("dowse.commands").run(call)
end, {
  nargs = "*",
  bang = true,
  range = true,
  desc = "Search code by meaning or by name",
  complete = function(word, line, column)
    return require("dowse.commands").complete(word, line:sub(1, column))
  end,
})

-- Scheduled, because help pages and plugins' scratch buffers get their 'buftype' after these events.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost", "BufWritePost" }, {
  group = vim.api.nvim_create_augroup("dowse", {}),
  desc = "Share the file's unsaved edits with Dowse",
  callback = function(event)
    vim.schedule(function()
      require("dowse.servers").attach(event.buf)
    end)
  end,
})

-- Files may be open already, if the plugin is loaded late.
vim.schedule(function()
  require("dowse.servers").attach_all()
end)
