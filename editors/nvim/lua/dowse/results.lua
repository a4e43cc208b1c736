--- Turns a reply's hits into items, and opens them.
local anchors = require("dowse.anchors")
local text = require("dowse.text")

local M = {}

local PREVIEW_WIDTH = 200
-- Of a long line, this much is shown before the match, so that a narrow list still shows the match.
local LEAD_CHARACTERS = 30

---@class dowse.Item
---@field filename string
---@field lnum integer
---@field col integer In bytes, from 1.
---@field text string One line, safe to show.
---@field label string The start of `text`: the hit's name and its marks.
---@field hit table As the server gave it.
---@field gone? true Its code is no longer there.

local function snippet_line(hit, number)
  return vim.split(hit.snippet or "", "\n")[number - (hit.snippet_line or hit.start_line) + 1]
end

local function column(hit, line)
  if hit.snippet_column and hit.selectionRange then -- The snippet lacks the line's start, so its bytes cannot be counted.
    return vim.lsp.util.locations_to_items({ { uri = hit.uri, range = hit.selectionRange } }, "utf-16")[1].col
  end
  local code_points = not hit.call_line and (hit.column or hit.name_column)
  if line and code_points then
    return vim.str_byteindex(line, "utf-32", code_points, false) + 1
  end
  return line and line:find("%S") or 1
end

local function label(hit, marks_calls)
  if hit.section then
    return (hit.sectionTitle:gsub(" %(.*", "")) -- A title's legend would be repeated on every row.
  end
  local parts = {}
  parts[#parts + 1] = hit.cell and ("cell %d, line %d"):format(hit.cell, hit.start_line)
  parts[#parts + 1] = hit.import_name or hit.symbol
  parts[#parts + 1] = hit.deprecated and "[deprecated]" or nil
  parts[#parts + 1] = hit.public == false and "[internal]" or nil
  parts[#parts + 1] = hit.change == "deleted" and "[deleted]" or hit.relation and ("[%s]"):format(hit.relation)
  parts[#parts + 1] = hit.role and (marks_calls or hit.role ~= "call") and ("[%s]"):format(hit.role) or nil
  parts[#parts + 1] = hit.left_behind and "[left behind]" or nil
  if hit.relation == "test" and hit.reasons then -- No chain of uses leads to it.
    parts[#parts + 1] = ("[%s]"):format(table.concat(hit.reasons, "; "))
  elseif hit.resolution == "ambiguous" then
    parts[#parts + 1] = "[ambiguous]"
  end
  parts[#parts + 1] = hit.source == "buffer" and "[unsaved]" or nil
  return text.visible(table.concat(parts, "  "))
end

--- A line of a text search, without its start if the match lies far to the right.
local function from_match(hit)
  local start = hit.name_column - (hit.snippet_column or 0) - LEAD_CHARACTERS
  local is_cut = hit.snippet_column or start > #hit.snippet:match("^%s*") + LEAD_CHARACTERS / 2
  return is_cut and "…" .. vim.fn.strcharpart(hit.snippet, math.max(start, 0)) or hit.snippet
end

--- An overview's row, the match, the call, or else the first line that says something: not a decorator, a lone
--- bracket or `try:`.
local function preview(hit)
  if hit.section then
    local cell = hit.cell and ("cell %d, line %d  "):format(hit.cell, hit.start_line) or ""
    return ("  "):rep(hit.depth or 0) .. cell .. text.visible(hit.text)
  end
  local lines = vim.tbl_map(vim.trim, vim.split(hit.snippet or "", "\n"))
  local telling = hit.match_length and hit.snippet and from_match(hit)
    or hit.call_line and snippet_line(hit, hit.call_line)
    or vim.iter(lines):find(function(line)
      return line:find("%w%W+%w") and not line:find("^@")
    end)
  return text.fit(text.visible((vim.trim(telling or lines[1]):gsub("\t", " "))), PREVIEW_WIDTH)
end

local function quoted_line(item)
  local hit = item.hit
  return not (hit.masked or hit.snippet_column) and snippet_line(hit, item.lnum) or nil
end

--- For a name that fits several definitions, the items are those.
---@param marks_calls boolean Whether a call's role is named too. In a list of callers it goes without saying.
---@return dowse.Item[]
function M.items(reply, marks_calls)
  local items = vim.tbl_map(function(hit)
    local number = hit.call_line or hit.name_line or hit.start_line
    local line, labelled = snippet_line(hit, number), label(hit, marks_calls)
    -- A notebook's lines count within a cell, so only the file can be opened.
    return {
      filename = vim.uri_to_fname(hit.uri),
      lnum = hit.cell and 1 or number,
      col = hit.cell and 1 or column(hit, line),
      text = vim.trim(labelled .. "  " .. preview(hit)),
      label = labelled,
      hit = hit,
    }
  end, reply.candidates or reply.results)
  anchors.drop(items, quoted_line)
  return items
end

--- The rest of an item's `text`, after its label.
function M.preview(item)
  return preview(item.hit)
end

function M.place(item)
  local path = item.hit.project and vim.fs.joinpath(item.hit.project, item.hit.path) or item.hit.path
  return text.visible((item.hit.cell or item.gone) and path or ("%s:%d"):format(path, item.lnum))
end

function M.gone_message(item)
  return text.visible(("The code of this row is gone from %s."):format(item.hit.path))
end

function M.say_gone(item)
  text.say(M.gone_message(item), vim.log.levels.WARN)
end

--- Brings an item's place up to date. If its code is gone, says so and gives false.
function M.locate(item)
  anchors.follow({ item })
  if item.gone then
    M.say_gone(item)
  end
  return not item.gone
end

---@param item dowse.Item
function M.open(item)
  if not M.locate(item) then
    return
  elseif vim.bo.buftype == "quickfix" then
    vim.cmd.wincmd("p")
  end
  -- By number, so that nothing in the file's name is read as a pattern or a command.
  local buffer = vim.fn.bufadd(item.filename)
  vim.cmd("normal! m'")
  local opened, problem = pcall(vim.cmd.buffer, buffer)
  if not opened then
    return text.say(problem:match("E%d+:.*") or problem, vim.log.levels.ERROR)
  end
  vim.bo.buflisted = true
  -- Entering a buffer reloads it if its file has changed.
  if M.locate(item) then
    vim.api.nvim_win_set_cursor(0, { math.min(item.lnum, vim.api.nvim_buf_line_count(0)), item.col - 1 })
    vim.cmd("normal! zvzz")
  end
end

return M
