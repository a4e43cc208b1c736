--- The subcommands that look after the index and the server.
local executable = require("dowse.executable")
local projects = require("dowse.projects")
local servers = require("dowse.servers")
local status = require("dowse.status")
local text = require("dowse.text")

local M = {}

--- Runs a server command, and says what `describe` makes of the reply.
local function report(command, argument, describe)
  servers.ask(command, argument, function(problem, reply)
    if problem then
      return text.say(problem, vim.log.levels.ERROR)
    end
    local described = describe(reply)
    local news = vim.tbl_filter(function(note)
      return not described:find(note, 1, true)
    end, reply.notes)
    text.say(table.concat({ described, unpack(news) }, " "))
  end)
end

local function confirming(command, message)
  return function()
    report(command, {}, function()
      return message
    end)
  end
end

function M.clear(call)
  local root, delete = servers.current_root(), confirming("dowse.clear", "The index is deleted.")
  if call.bang then
    return delete()
  end
  local prompt = ("Delete the index of %s?"):format(text.visible(vim.fn.fnamemodify(root, ":~")))
  vim.ui.select({ "Delete it", "Keep it" }, { prompt = prompt }, function(_, choice)
    if choice == 1 and servers.current_root() == root then
      delete()
    end
  end)
end

function M.why()
  local file = projects.file_of(vim.api.nvim_get_current_buf())
  if not file then
    return text.say("This buffer is not a file.", vim.log.levels.ERROR)
  end
  report("dowse.why", { uri = vim.uri_from_bufnr(0) }, function(reply)
    local verdict = reply.results[1]
    return ("%s is %s%s"):format(verdict.path, verdict.status, verdict.reason and ": " .. verdict.reason or ".")
  end)
end

function M.install()
  executable.install(servers.attach_all)
end

function M.status()
  report("dowse.status", {}, function(reply)
    return ("%s: %s"):format(vim.fs.basename(reply.index.root), status.full(reply.index))
  end)
end

M.reindex = confirming("dowse.reindex", "Rebuilding the index. The old one answers meanwhile.")
M.pause = confirming("dowse.pause", "Embedding is paused. Names and words stay up to date.")
M.resume = confirming("dowse.resume", "Embedding has resumed.")
M.restart = confirming("dowse.restart", "Restarted.")

return M
