--- Results in `vim.ui.select`, which can be neither updated nor typed into.
local results = require("dowse.results")
local text = require("dowse.text")

local M = {}

function M.open(title, rows)
  local items, lines = {}, {}
  for number, row in ipairs(rows) do
    -- Neovim's own list numbers the rows, and a wrapped row is hard to scan.
    items[number], lines[row.item] = row.item, text.fit(row.line, vim.o.columns - 5)
  end
  local function format_item(item)
    return lines[item] or item.text
  end
  vim.ui.select(items, { prompt = title, kind = "dowse", format_item = format_item }, function(item)
    if item then
      results.open(item)
    end
  end)
end

return M
