--- Keeps items on their code. Each remembers the text that its place is in, which is compared with the present one.
--- Marks would not do: they need a loaded buffer, and are lost when a reload or a formatter replaces its lines.
local moves = require("dowse.moves")
local texts = require("dowse.texts")

local M = {}

-- Beside the items, so that those stay small enough to pass to Vimscript.
local anchors = setmetatable({}, { __mode = "k" })

--- An answer is a moment old, or is about another editor's unsaved text, so the line that it quotes decides.
local function nearest_equal(lines, lnum, quoted)
  for distance = 0, quoted and quoted:find("%w") and math.max(#lines, lnum) or -1 do
    if lines[lnum + distance] == quoted then
      return lnum + distance
    elseif lines[lnum - distance] == quoted then
      return lnum - distance
    end
  end
  return lnum
end

--- Ties new items to their files' present text.
---@param items dowse.Item[]
---@param quoted_line fun(item: dowse.Item): string? The item's whole line, if the answer has it.
function M.drop(items, quoted_line)
  local read = texts.reader()
  for _, item in ipairs(items) do
    if item.hit.change == "deleted" then
      item.gone = true
    elseif not item.hit.cell then
      local lines = read(item.filename)
      item.lnum = lines and nearest_equal(lines, item.lnum, quoted_line(item)) or item.lnum
      -- A row for a whole file or folder stays at the top, whatever is written there.
      local is_whole = item.hit.kind == "file" or item.hit.kind == "folder"
      anchors[item] = lines and { lines = lines, seen = lines, changes = 0, is_whole = is_whole }
    end
  end
end

--- Brings `lnum`, `col` and `gone` up to date. An item that is gone keeps its old text, so an undo brings it back.
---@param items dowse.Item[]
function M.follow(items)
  local read, movers = texts.reader(), {}
  for _, item in ipairs(items) do
    local anchor = anchors[item]
    local lines = anchor and read(item.filename)
    if anchor and lines ~= anchor.seen then
      anchor.seen, anchor.changes = lines, anchor.changes + 1
      local lnum, col
      if lines and anchor.is_whole then
        lnum, col = 1, 1
      elseif lines then
        movers[anchor.lines] = movers[anchor.lines] or moves.between(anchor.lines, lines)
        lnum, col = movers[anchor.lines](item.lnum, item.col)
      end
      item.gone = not lnum or nil
      if lnum then
        item.lnum, item.col, anchor.lines = lnum, col, lines
      end
    end
  end
end

--- A number that grows whenever `follow` finds that one of the items' files has changed.
function M.version(items)
  local changes = 0
  for _, item in ipairs(items) do
    changes = changes + (anchors[item] and anchors[item].changes or 0)
  end
  return changes
end

return M
