--- Items as the rows of a picker.
local results = require("dowse.results")

local M = {}

local BROKEN_MARK = "✗ "
local HIGHLIGHTS = { DowsePlace = "Directory", DowseLabel = "Function", DowseBroken = "DiagnosticError" }

---@class dowse.Row
---@field item dowse.Item
---@field cells { [1]: string, [2]: string? }[] Pieces of text, each with its highlight group.
---@field line string All the pieces.

--- Gives `cell_of(item)` padded to line up, unless that would be wider than `most`.
local function aligned(items, most, cell_of)
  local width = 0
  for _, item in ipairs(items) do
    width = math.max(width, vim.api.nvim_strwidth(cell_of(item)))
  end
  width = math.min(width, math.floor(most))
  return function(item)
    local cell = cell_of(item)
    return cell .. (" "):rep(width - vim.api.nvim_strwidth(cell)) .. "  "
  end
end

---@param is_beside_preview boolean Whether the rows may have only half of the screen.
---@return dowse.Row[]
function M.of(items, is_beside_preview)
  for group, link in pairs(HIGHLIGHTS) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
  local most = vim.o.columns / (is_beside_preview and 5 or 3)
  local place_cell = aligned(items, most, function(item)
    return (item.hit.left_behind and BROKEN_MARK or "") .. results.place(item)
  end)
  local label_cell = aligned(items, is_beside_preview and 0 or most, function(item)
    return item.label
  end)
  return vim.tbl_map(function(item)
    local broken = item.hit.left_behind and "DowseBroken"
    -- An overview's rows name their own subjects, and need the room of the place.
    local place, label, preview = item.hit.section and "" or place_cell(item), label_cell(item), results.preview(item)
    local cells = { { place, broken or "DowsePlace" }, { label, broken or "DowseLabel" }, { preview } }
    return { item = item, cells = cells, line = place .. label .. preview }
  end, items)
end

return M
