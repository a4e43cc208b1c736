--- Which picker shows results. Each has a module here with `open(title, rows, on_typed)`.
local options = require("dowse.options")
local quickfix = require("dowse.quickfix")
local rows = require("dowse.pickers.rows")

local M = {}

--- Replaces what is shown. Gives false if that can no longer be done.
---@alias dowse.Update fun(title: string, items: dowse.Item[]): boolean

-- In the order of the automatic choice.
local PLUGINS = { "snacks", "fzf-lua", "telescope" }
-- A plugin's title stands over its list, which may share the screen with the preview.
local PLUGIN_TITLE_SHARE = 0.4

--- `require` also wakes a plugin that is loaded lazily.
local function is_installed(plugin)
  return (pcall(require, plugin))
end

local function is_in_use(plugin)
  -- Many have snacks for its other parts.
  return is_installed(plugin) and (plugin ~= "snacks" or require("snacks").config.picker.enabled == true)
end

function M.is_plugin(picker)
  return vim.list_contains(PLUGINS, picker)
end

---@return string picker
---@return string? lack Why it is not the one that the options name.
function M.chosen()
  local picker = options.get().picker
  if picker == "auto" then
    return vim.iter(PLUGINS):find(is_in_use) or "select"
  elseif M.is_plugin(picker) and not is_installed(picker) then
    return "select", ("The option `picker` names %s, which is not installed."):format(picker)
  end
  return picker
end

function M.title_width(picker)
  return M.is_plugin(picker) and math.floor(vim.o.columns * PLUGIN_TITLE_SHARE) or vim.o.columns - 1
end

---@param on_typed? fun(typed: string) With this, what is typed is a query, and does not filter the rows.
---@return dowse.Update?
function M.open(picker, title, items, on_typed)
  if M.is_plugin(picker) then
    quickfix.offer(items)
  end
  local update = require("dowse.pickers." .. picker).open(title, rows.of(items, M.is_plugin(picker)), on_typed)
  return update
    and function(new_title, new_items)
      local was_shown = update(new_title, rows.of(new_items, true))
      if was_shown then
        quickfix.offer(new_items)
      end
      return was_shown
    end
end

return M
