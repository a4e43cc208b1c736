--- The user's options, from `vim.g.dowse` or `setup()`.
local text = require("dowse.text")

local M = {}

local TYPES = {
  path = "string",
  limit = "number",
  picker = "string",
  autostart = "boolean",
  workspace_symbols = "boolean",
  navigation = "boolean",
  python_environments = "table",
}
local PICKERS = { "auto", "snacks", "fzf-lua", "telescope", "select", "quickfix" }
local DEFAULTS = { limit = 20, picker = "auto", autostart = true, workspace_symbols = false, navigation = false }

--- A bad option gives way to its default.
---@return table options
---@return string[] problems
function M.get()
  local options, problems = vim.deepcopy(DEFAULTS), {}
  local given = vim.g.dowse or {}
  if type(given) ~= "table" then
    return options, { "The options must be a table." }
  end
  for name, value in pairs(given) do
    if not TYPES[name] then
      table.insert(problems, ("There is no option `%s`."):format(name))
    elseif type(value) ~= TYPES[name] then
      table.insert(problems, ("The option `%s` must be a %s."):format(name, TYPES[name]))
    elseif name == "picker" and not vim.list_contains(PICKERS, value) then
      table.insert(problems, ("The option `picker` must be one of %s."):format(table.concat(PICKERS, ", ")))
    else
      options[name] = value
    end
  end
  return options, problems
end

function M.set(given)
  vim.g.dowse = given or vim.g.dowse
  local _, problems = M.get()
  for _, problem in ipairs(problems) do
    text.say(problem, vim.log.levels.WARN)
  end
end

return M
