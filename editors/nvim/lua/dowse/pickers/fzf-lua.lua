--- Results in fzf-lua.
local anchors = require("dowse.anchors")
local builtin = require("fzf-lua.previewer.builtin")
local fzf = require("fzf-lua")
local results = require("dowse.results")
local utils = require("fzf-lua.utils")

local M = {}

--- fzf holds only text, so a line starts with a hidden number that stands for its item.
local function lines_of(rows, items)
  return vim.tbl_map(function(row)
    table.insert(items, row.item)
    local cells = vim.tbl_map(function(cell)
      return cell[2] and utils.ansi_from_hl(cell[2], cell[1]) or cell[1]
    end, row.cells)
    return #items .. "\t" .. table.concat(cells)
  end, rows)
end

local function options_for(title, items)
  local function item_of(line)
    return items[tonumber(line:match("^%d+"))]
  end

  --- The form in which fzf-lua's own actions and previewer read a place.
  local function as_place(line)
    local item = item_of(line)
    anchors.follow({ item })
    return item and ("%s:%d:%d:%s"):format(item.filename, item.lnum, item.col, item.text) or line
  end

  local previewer = builtin.buffer_or_file:extend()
  function previewer:parse_entry(line, ...)
    local entry, item = builtin.buffer_or_file.parse_entry(self, line, ...), item_of(line)
    return item and item.gone and { content = { results.gone_message(item) } } or entry
  end

  -- The user's own keys for files are kept, for splits, tabs and the quickfix list.
  local actions = {}
  for key, action in pairs(require("fzf-lua.config").globals.actions.files) do
    -- The others are tables, and change which files a file finder lists.
    actions[key] = type(action) == "function"
        and function(selected, opts)
          local present = vim.tbl_filter(function(line)
            return item_of(line) and results.locate(item_of(line))
          end, selected)
          return present[1] and action(present, opts)
        end
      or nil
  end

  return {
    prompt = "> ",
    winopts = { title = (" %s "):format(title) },
    fzf_opts = { ["--delimiter"] = "\t", ["--with-nth"] = "2..", ["--multi"] = true, ["--tiebreak"] = "index" },
    _fmt = { from = as_place },
    previewer = {
      _ctor = function()
        return previewer
      end,
    },
    actions = actions,
  }
end

--- fzf reads one list for each query, so a later answer to the same query cannot be shown.
function M.open(title, rows, on_typed)
  local items, write = {}, nil
  local opts = options_for(title, items)
  if not on_typed then
    fzf.fzf_exec(lines_of(rows, items), opts)
    return nil
  end
  fzf.fzf_live(function(query)
    return function(write_line)
      if write then
        write()
      end
      write = write_line
      on_typed(query[1] or "")
    end
  end, vim.tbl_extend("force", opts, { exec_empty_query = true }))
  return function(new_title, new_rows)
    if not write then
      return false
    end
    for _, line in ipairs(lines_of(new_rows, items)) do
      write(line)
    end
    write()
    write = nil
    local window = utils.fzf_winobj()
    if window then
      window:update_main_title((" %s "):format(new_title))
    end
    return true
  end
end

return M
