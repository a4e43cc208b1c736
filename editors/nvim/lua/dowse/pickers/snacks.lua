--- Results in the picker of snacks.nvim.
local anchors = require("dowse.anchors")
local results = require("dowse.results")
local snacks = require("snacks")
local texts = require("dowse.texts")

local M = {}

local function entry_of(row)
  local item = row.item
  -- `text` is matched with what is typed, and `comment` goes to the quickfix list.
  return { row = row, text = row.line, comment = item.text, file = item.filename, pos = { item.lnum, item.col - 1 } }
end

--- With its buffer named, an entry's preview shows unsaved text too.
local function bring_up_to_date(entry)
  local item = entry.row.item
  anchors.follow({ item })
  entry.pos, entry.buf = { item.lnum, item.col - 1 }, select(2, texts.reader()(item.filename))
  return not item.gone
end

local function preview(context)
  if bring_up_to_date(context.item) then
    return snacks.picker.preview.file(context)
  end
  context.preview:reset()
  context.preview:set_lines({ results.gone_message(context.item.row.item) })
  -- The next row of this file would otherwise keep these lines.
  context.preview.item = nil
end

--- The keys for splits and tabs come here too, each with its own `action`.
local function confirm(picker, current, action)
  for _, entry in ipairs(picker:selected({ fallback = true })) do
    if not bring_up_to_date(entry) then
      return results.say_gone(entry.row.item)
    end
  end
  snacks.picker.actions.jump(picker, current, action)
end

function M.open(title, rows, on_typed)
  local typed = ""
  local picker = snacks.picker.pick({
    title = title,
    live = on_typed ~= nil,
    supports_live = on_typed ~= nil,
    finder = function(_, context)
      if on_typed and context.filter.search ~= typed then
        typed = context.filter.search
        on_typed(typed)
      end
      return vim.tbl_map(entry_of, rows)
    end,
    format = function(entry)
      return vim.deepcopy(entry.row.cells)
    end,
    -- Rows that fit equally well keep the server's order.
    sort = { fields = { "score:desc", "idx" } },
    preview = preview,
    confirm = confirm,
  })
  local shown_for = typed
  return function(new_title, new_rows)
    -- Rows must not change places under someone who is choosing among them.
    if picker.closed or shown_for == typed and picker.list.cursor > 1 then
      return false
    end
    shown_for, picker.title, rows = typed, new_title, new_rows
    picker:find()
    return true
  end
end

return M
