--- `:checkhealth dowse`.
local executable = require("dowse.executable")
local options = require("dowse.options")
local pickers = require("dowse.pickers")
local servers = require("dowse.servers")
local status = require("dowse.status")
local text = require("dowse.text")

local M = {}

local DOCTOR_WAIT_MS = 60 * 1000

local function check_projects()
  vim.health.start("Projects")
  if vim.tbl_isempty(servers.by_root) then
    vim.health.info("No server has started. One does for a file under a folder with `.git` or `.dowse.toml`.")
  end
  for root, server in vim.spairs(servers.by_root) do
    local shown, index = text.visible(vim.fn.fnamemodify(root, ":~")), server.index
    if servers.has_given_up(root) then
      local advice = { "Read " .. vim.lsp.log.get_filename(), "Any :Dowse command tries again." }
      vim.health.error(shown .. ": the server keeps stopping", advice)
    elseif not index then
      vim.health.info(shown .. (servers.client_of(root) and ": starting" or ": stopped"))
    else
      local report = index.error and vim.health.error or vim.health.ok
      report(shown .. ": " .. text.visible(status.full(index)))
    end
  end
end

local function check_installation(program)
  vim.health.start("dowse doctor")
  local ran, result = pcall(function()
    return vim.system({ program, "doctor", "--json" }, { text = true }):wait(DOCTOR_WAIT_MS)
  end)
  local parsed, reply = pcall(vim.json.decode, ran and result.stdout or "", { luanil = { object = true } })
  if not (parsed and type(reply) == "table" and reply.results) then
    local cause = ran and result.stderr:match("([^\n]*)%s*$") or tostring(result)
    return vim.health.error("It gave no report. " .. text.visible(cause), "Reinstall it, or run :Dowse install")
  end
  for _, check in ipairs(reply.results) do
    local finding = text.visible(("%s: %s"):format(check.check, check.detail))
    if check.ok then
      vim.health.ok(finding)
    else
      vim.health.error(finding, check.cure and text.visible(check.cure))
    end
  end
end

function M.check()
  vim.health.start("Plugin")
  local _, problems = options.get()
  for _, problem in ipairs(problems) do
    vim.health.warn(problem, ":help dowse-options")
  end
  local picker, lack = pickers.chosen()
  if lack then
    vim.health.warn(lack, ":help dowse-pickers")
  else
    vim.health.ok("The picker is " .. picker)
  end
  local program, problem = executable.find()
  if not program then
    return vim.health.error(text.visible(problem))
  end
  vim.health.ok("The command is " .. text.visible(program))
  check_projects()
  check_installation(program)
end

return M
