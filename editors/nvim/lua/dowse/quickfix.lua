--- Results in the quickfix list, whose rows follow their code.
--- Neovim moves rows only for plain edits of loaded buffers, so the list is rewritten whenever a file has changed.
local anchors = require("dowse.anchors")
local results = require("dowse.results")

local M = {}

-- A longer list takes too long to rewrite after each edit, so that waits for a key that may jump.
local EAGER_ROWS = 2000
local ENTER = { ["\r"] = true, [vim.keycode("<2-LeftMouse>")] = true }
-- A mapping such as `]q` starts with one of these. The last stands for a Lua function, and has no name.
local MAPPED = { [":"] = true, [vim.keycode("<Cmd>")] = true, ["\128\253g"] = true }

--- The items of each list that has been looked at, by its id. Another plugin's list has none.
---@type table<integer, dowse.Item[]>
local kept = {}
-- A row names its item in `user_data`, which outlives `:Cfilter` and the removal of other rows.
local items_by_tag, tags = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })
local tag_count = 0
--- The items of the latest picker, which has keys of its own for making a list of them.
local offered = {}

local function row_of(item)
  if not tags[item] then
    tag_count = tag_count + 1
    tags[item] = "dowse " .. tag_count
    items_by_tag[tags[item]] = item
  end
  local row = { text = item.text, user_data = tags[item] }
  if item.gone then
    -- With no file, Enter opens nothing, and `:cnext` and `:cdo` pass over the row.
    local mark = item.hit.change == "deleted" and "" or "[gone]  "
    return vim.tbl_extend("force", row, { text = ("%s%s  %s"):format(mark, results.place(item), item.text), valid = 0 })
  end
  row.filename, row.lnum, row.col, row.type = item.filename, item.lnum, item.col, item.hit.left_behind and "E" or nil
  return row
end

local function current(what)
  return vim.fn.getqflist({ [what] = 0 })[what]
end

--- Replaces the current list's rows, and leaves its window as it is.
local function rewrite(rows)
  local window = current("winid")
  local view = window ~= 0 and vim.api.nvim_win_call(window, vim.fn.winsaveview)
  vim.fn.setqflist({}, "r", { items = rows, idx = current("idx") })
  if view then
    vim.api.nvim_win_call(window, function()
      vim.fn.winrestview(view)
    end)
  end
end

--- The items of a list that something else made from ours.
local function adopt()
  local rows, by_place, items, picked = vim.fn.getqflist(), {}, {}, {}
  for _, item in ipairs(offered) do
    local place = ("%s:%d"):format(item.filename, item.lnum)
    by_place[place] = by_place[place] or {}
    table.insert(by_place[place], item)
  end
  for _, row in ipairs(rows) do
    items[#items + 1] = items_by_tag[row.user_data]
    local alike = row.bufnr > 0 and by_place[("%s:%d"):format(vim.api.nvim_buf_get_name(row.bufnr), row.lnum)]
    for number, item in ipairs(alike or {}) do
      if row.text == item.text then
        table.insert(picked, (table.remove(alike, number)))
        break
      end
    end
  end
  if #items > 0 or #picked == 0 or #picked < #rows then
    return items
  end
  rewrite(vim.tbl_map(row_of, picked))
  return picked
end

--- Brings the current list up to date, if it is ours and has at most `most_rows`.
local function follow(most_rows)
  local id = current("id")
  if id == 0 or vim.fn.getcmdwintype() ~= "" then
    return
  end
  kept[id] = kept[id] or adopt()
  if #kept[id] == 0 or #kept[id] > (most_rows or math.huge) then
    return
  end
  anchors.follow(kept[id])
  -- Lists may share items, so each notes for itself what it was last written for.
  local version = anchors.version(kept[id])
  if kept[id].version ~= version then
    kept[id].version = version
    rewrite(vim.tbl_map(function(row)
      return items_by_tag[row.user_data] and row_of(items_by_tag[row.user_data]) or row
    end, vim.fn.getqflist()))
  end
end

--- A jump that no key began may load a changed file, and Neovim allows no change to the list until it has landed.
local function mend_jump(buffer)
  local row = vim.fn.getqflist({ idx = current("idx"), items = 0 }).items[1]
  local item = row and items_by_tag[row.user_data]
  if not item or row.bufnr ~= buffer then
    return
  end
  vim.schedule(function()
    if vim.api.nvim_get_current_buf() ~= buffer or vim.fn.line(".") ~= math.min(row.lnum, vim.fn.line("$")) then
      return
    end
    follow()
    if item.gone then
      results.say_gone(item)
    elseif item.lnum ~= row.lnum then
      vim.fn.cursor(item.lnum, item.col)
    end
  end)
end

local function watch()
  local group = vim.api.nvim_create_augroup("dowse.quickfix", {})
  vim.api.nvim_create_autocmd("SafeState", {
    group = group,
    desc = "Keep Dowse's rows on their code",
    callback = function()
      if vim.fn.mode() == "n" then
        follow(EAGER_ROWS)
      end
    end,
  })
  vim.api.nvim_create_autocmd("BufReadPost", {
    group = group,
    desc = "Land on the code of Dowse's row",
    callback = function(event)
      mend_jump(event.buf)
    end,
  })
  -- No event comes before a jump, and a file may have changed on disk while Neovim was idle.
  vim.on_key(function(key, typed)
    if typed ~= "" and (ENTER[key] or MAPPED[key]) and vim.fn.mode():find("^[nc]") then
      follow(MAPPED[key] and EAGER_ROWS or nil)
    end
  end, vim.api.nvim_create_namespace("dowse.quickfix"))
end

local function fill(action, id, title, items, subcommand)
  local list = { id = id, title = title, items = vim.tbl_map(row_of, items), context = { dowse = subcommand } }
  vim.fn.setqflist({}, action, list)
  id = id or current("id")
  kept[id] = vim.list_slice(items)
  kept[id].version = anchors.version(items)
  for other in pairs(kept) do
    if vim.fn.getqflist({ id = other }).id == 0 then
      kept[other] = nil
    end
  end
  watch()
  return id
end

--- Makes a new list, and opens it unless it is empty.
---@return dowse.Update
function M.show(title, items, subcommand)
  local id = fill(" ", nil, title, items, subcommand)
  if #items > 0 then
    vim.cmd("botright copen")
  end
  return function(new_title, new_items)
    -- Rows must not change places under someone who has begun to work down them.
    local has_begun = current("idx") > 1 or current("winid") ~= 0 and vim.fn.line(".", current("winid")) > 1
    return current("id") == id and not has_begun and fill("r", id, new_title, new_items, subcommand) ~= nil
  end
end

--- The subcommand that made the current list, if one did.
function M.subcommand()
  local context = current("context")
  return type(context) == "table" and context.dowse or nil
end

--- Notes what a picker shows, so that a list which the picker makes of it follows edits too.
function M.offer(items)
  offered = items
  watch()
end

return M
