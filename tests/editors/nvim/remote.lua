--- Runs the Lua that a test sends on stdin, a JSON line at a time, and records what the user would be shown.
local shown = { messages = {}, pickers = {} }
package.loaded.shown = shown

vim.notify = function(message)
  table.insert(shown.messages, message)
end

vim.ui.select = function(items, opts, on_choice)
  table.insert(shown.pickers, { prompt = opts.prompt, rows = vim.tbl_map(opts.format_item or tostring, items) })
  shown.choose = function(number)
    on_choice(items[number], number)
  end
end

local function answer(channel, line)
  local request = vim.json.decode(line)
  local ok, value = pcall(function()
    return assert(loadstring(request.code))(unpack(request.arguments))
  end)
  vim.fn.chansend(channel, vim.json.encode({ ok = ok, value = value }) .. "\n")
end

local unfinished = ""
vim.fn.stdioopen({
  on_stdin = function(channel, lines)
    if #lines == 1 and lines[1] == "" then
      vim.cmd("qall!")
    end
    lines[1] = unfinished .. lines[1]
    unfinished = table.remove(lines)
    for _, line in ipairs(lines) do
      vim.schedule(function()
        answer(channel, line)
      end)
    end
  end,
})
