--- Results in Telescope.
local action_set = require("telescope.actions.set")
local action_state = require("telescope.actions.state")
local anchors = require("dowse.anchors")
local config = require("telescope.config")
local finders = require("telescope.finders")
local preview_utils = require("telescope.previewers.utils")
local previewers = require("telescope.previewers")
local results = require("dowse.results")
local sorters = require("telescope.sorters")
local text = require("dowse.text")
local texts = require("dowse.texts")

local M = {}

local NAMESPACE = vim.api.nvim_create_namespace("dowse.telescope")

local function entry_of(row)
  local item, highlights, start = row.item, {}, 0
  for _, cell in ipairs(row.cells) do
    highlights[#highlights + 1] = cell[2] and { { start, start + #cell[1] }, cell[2] }
    start = start + #cell[1]
  end
  local entry = { value = item, ordinal = row.line, filename = item.filename, text = item.text }
  entry.lnum, entry.col = item.lnum, item.col
  entry.display = function()
    return row.line, highlights
  end
  return entry
end

local function finder_of(rows)
  return finders.new_table({ results = rows, entry_maker = entry_of })
end

--- Telescope's own previewer reads the disk, where an unsaved row's code is not.
local function previewer()
  return previewers.new_buffer_previewer({
    title = "Preview",
    dyn_title = function(_, entry)
      return text.visible(entry.value.hit.path)
    end,
    define_preview = function(self, entry)
      local item, buffer, window = entry.value, self.state.bufnr, self.state.winid
      anchors.follow({ item })
      local lines = not item.gone and texts.reader()(item.filename)
      if not lines then
        return vim.api.nvim_buf_set_lines(buffer, 0, -1, false, { results.gone_message(item) })
      end
      vim.fn.setbufline(buffer, 1, lines)
      preview_utils.highlighter(buffer, vim.filetype.match({ filename = item.filename, buf = buffer }))
      local lnum = math.min(item.lnum, #lines)
      vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, lnum - 1, 0, { line_hl_group = "TelescopePreviewLine" })
      -- Telescope puts the buffer in its window a moment later.
      vim.schedule(function()
        if vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_buf(window) == buffer then
          vim.api.nvim_win_call(window, function()
            vim.cmd(("keepjumps normal! %dGzz"):format(lnum))
          end)
        end
      end)
    end,
  })
end

--- Every way of opening a row goes through `edit`, so the user's keys for splits and tabs still work.
local function open_where_the_code_is()
  action_set.edit:replace_if(function()
    local entry = action_state.get_selected_entry()
    if not entry or not results.locate(entry.value) then
      return true
    end
    -- Telescope takes the column as counted from 0, and the end of Insert mode then moves the cursor left.
    entry.lnum, entry.col = entry.value.lnum, entry.value.col - (vim.fn.mode() == "i" and 0 or 1)
    entry.bufnr = vim.fn.bufadd(entry.filename)
    return false
  end, function() end)
  return true
end

function M.open(title, rows, on_typed)
  local typed = ""
  local picker = require("telescope.pickers").new({}, {
    prompt_title = title,
    finder = finder_of(rows),
    sorter = on_typed and sorters.empty() or config.values.generic_sorter({}),
    previewer = previewer(),
    push_cursor_on_edit = true,
    -- The server has chosen the files, and a library's are in folders that users often hide.
    file_ignore_patterns = {},
    attach_mappings = open_where_the_code_is,
    -- Rows that fit equally well keep the server's order.
    tiebreak = function()
      return false
    end,
    on_input_filter_cb = function(prompt)
      if on_typed and prompt ~= typed then
        typed = prompt
        on_typed(prompt)
      end
    end,
  })
  picker:find()
  local shown_for = typed
  return function(new_title, new_rows)
    if not vim.api.nvim_buf_is_valid(picker.prompt_bufnr) then
      return false
    end
    -- Rows must not change places under someone who is choosing among them.
    local selected = picker:get_selection()
    if shown_for == typed and selected and picker:get_index(picker:get_selection_row()) > 1 then
      return false
    end
    shown_for, picker.prompt_title = typed, new_title
    if picker.layout.prompt.border then
      picker.layout.prompt.border:change_title(new_title)
    end
    picker:refresh(finder_of(new_rows))
    return true
  end
end

return M
