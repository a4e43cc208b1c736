--- One `dowse lsp` for each project: starting it, attaching buffers, asking it, and reviving it.
local cures = require("dowse.cures")
local executable = require("dowse.executable")
local options = require("dowse.options")
local projects = require("dowse.projects")
local text = require("dowse.text")

local M = {}

-- Dowse indexes no larger file, and sending one would stall the editor.
local FILE_BYTES = 4 * 1024 * 1024
local CRASH_LIMIT = 3
local CRASH_WINDOW_MS = 60 * 1000
local RESTART_DELAY_MS = 200

---@class dowse.Server
---@field client_id? integer
---@field index? table The latest status.
---@field requests table<table, true> Those not answered yet.
---@field crashes integer[] When the recent ones happened.

---@type table<string, dowse.Server>
M.by_root = {}

local has_said_missing = false

local function without_nulls(value)
  for key, inner in pairs(type(value) == "table" and value or {}) do
    value[key] = without_nulls(inner)
  end
  if value ~= vim.NIL then
    return value
  end
end

local function announce(root, index)
  M.by_root[root].index = index
  vim.api.nvim_exec_autocmds("User", { pattern = "DowseStatus", modeline = false, data = { root = root } })
  vim.cmd.redrawstatus({ bang = true })
end

local function finish(server, request, problem, reply)
  if server.requests[request] then
    server.requests[request] = nil
    request.callback(problem, reply)
  end
end

local function send(server, client, request)
  -- With no buffer named, the pending edits of every buffer are sent first.
  local sent, id = client:request("workspace/executeCommand", request.params, function(failure, reply)
    if failure then
      return finish(server, request, cures.after(failure.message, without_nulls(failure.data)))
    end
    reply = without_nulls(reply) or {}
    reply.notes = vim.list_extend(reply.notes or {}, cures.worded(reply))
    finish(server, request, nil, reply)
  end)
  request.id = id
  if not sent then
    finish(server, request, "The server stopped before it answered.")
  end
end

function M.client_of(root)
  local server = M.by_root[root]
  local client = server and server.client_id and vim.lsp.get_client_by_id(server.client_id)
  return client and not client:is_stopped() and client or nil
end

function M.has_given_up(root)
  return M.by_root[root] ~= nil and #M.by_root[root].crashes >= CRASH_LIMIT
end

local function on_exit(root, code, signal, client_id)
  local server = M.by_root[root]
  if vim.v.exiting ~= vim.NIL then
    return
  end
  local was_replaced = server.client_id ~= client_id
  for request in pairs(vim.tbl_extend("force", {}, server.requests)) do
    if request.client_id == client_id then
      finish(server, request, "The server stopped before it answered.")
    end
  end
  if was_replaced then
    return
  end
  server.client_id = nil
  announce(root, nil)
  if code == 0 and (signal == 0 or signal == vim.uv.constants.SIGTERM) then
    return
  end
  server.crashes = vim.tbl_filter(function(time)
    return vim.uv.now() - time < CRASH_WINDOW_MS
  end, server.crashes)
  table.insert(server.crashes, vim.uv.now())
  if M.has_given_up(root) then
    return text.say("The server keeps stopping. See :checkhealth dowse", vim.log.levels.WARN)
  end
  vim.defer_fn(function()
    M.start(root)
  end, RESTART_DELAY_MS)
end

local function configuration(root, program)
  local server = M.by_root[root]
  return {
    name = "dowse",
    cmd = { program, "lsp" },
    root_dir = root,
    init_options = {
      statusNotifications = true,
      navigation = options.get().navigation,
      pythonEnvironments = options.get().python_environments,
    },
    -- Most servers use UTF-16, and Neovim warns when a buffer's servers differ.
    capabilities = { general = { positionEncodings = { "utf-16" } } },
    handlers = {
      ["dowse/status"] = function(_, status)
        announce(root, without_nulls(status.index))
      end,
      ["window/showMessage"] = function(_, shown)
        vim.notify(text.visible(shown.message), vim.log.levels.WARN)
      end,
    },
    on_init = function(client)
      server.client_id = client.id
      -- In `vim.lsp.buf.workspace_symbol()`, the last server to answer replaces the others' list.
      client.server_capabilities.workspaceSymbolProvider = options.get().workspace_symbols
      -- Scheduled, so that the buffers are opened first.
      vim.schedule(function()
        for request in pairs(server.requests) do
          if request.client_id == client.id and not request.id then
            send(server, client, request)
          end
        end
      end)
    end,
    on_exit = vim.schedule_wrap(function(code, signal, client_id)
      on_exit(root, code, signal, client_id)
    end),
  }
end

function M.root_of_buffer(buffer)
  local file = projects.file_of(buffer)
  return file and projects.root_of(vim.fs.dirname(file), M.by_root)
end

--- The current file's project, else the working folder's, else the working folder itself.
function M.current_root()
  local folder = projects.working_folder()
  return M.root_of_buffer(vim.api.nvim_get_current_buf()) or projects.root_of(folder, M.by_root) or folder
end

--- Every project that is being worked in, with the current one first.
function M.open_roots()
  local roots, current = {}, M.current_root()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local root = M.root_of_buffer(buffer)
    if root and (M.by_root[root] or vim.bo[buffer].modified) and root ~= current then
      roots[root] = true
    end
  end
  roots = vim.fn.sort(vim.tbl_keys(roots))
  -- A working folder that merely holds the projects must not become one.
  if #roots == 0 or projects.root_of(current, M.by_root) then
    table.insert(roots, 1, current)
  end
  return roots
end

local function is_small(buffer)
  return vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer)) <= FILE_BYTES
end

--- Starts the project's server, unless it runs, and attaches the project's open files.
---@return vim.lsp.Client? client
---@return string? problem
function M.start(root)
  if M.client_of(root) then
    return M.client_of(root)
  end
  if not projects.can_be_root(root) then
    return nil, "Open a file in a project, or :cd to one."
  end
  local program, problem = executable.find()
  if not program then
    return nil, problem
  end
  M.by_root[root] = M.by_root[root] or { requests = {}, crashes = {} }
  local client_id = vim.lsp.start(configuration(root, program), { attach = false, silent = true })
  if not client_id then
    return nil, "The server could not be started. See :checkhealth dowse"
  end
  M.by_root[root].client_id = client_id
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if M.root_of_buffer(buffer) == root and is_small(buffer) then
      vim.lsp.buf_attach_client(buffer, client_id)
    end
  end
  return M.client_of(root)
end

local function may_start_unasked(root)
  -- A server that has just ended is left to `on_exit`, which counts the crash.
  local is_ending = M.by_root[root] and M.by_root[root].client_id
  return options.get().autostart and not is_ending and not M.has_given_up(root)
end

function M.attach(buffer)
  local root = M.root_of_buffer(buffer)
  -- A renamed buffer may have left its project.
  for other, server in pairs(M.by_root) do
    if other ~= root and M.client_of(other) and vim.lsp.buf_is_attached(buffer, server.client_id) then
      vim.lsp.buf_detach_client(buffer, server.client_id)
    end
  end
  if not root or not (M.client_of(root) or may_start_unasked(root)) then
    return
  end
  local client, problem = M.start(root)
  if client and is_small(buffer) then
    vim.lsp.buf_attach_client(buffer, client.id)
  elseif problem and not has_said_missing then
    has_said_missing = true
    text.say(problem, vim.log.levels.WARN)
  end
end

function M.attach_all()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    M.attach(buffer)
  end
end

--- Runs a `dowse.*` command in a project. Unless cancelled, `callback(problem, reply)` is called once.
---@param root? string By default, the current project.
---@return function cancel
function M.ask(command, argument, callback, root)
  root = root or M.current_root()
  if M.has_given_up(root) then
    M.by_root[root].crashes = {}
  end
  local client, problem = M.start(root)
  if not client then
    callback(problem)
    return function() end
  end
  local server = M.by_root[root]
  local request = { client_id = client.id, params = { command = command, arguments = { argument } } }
  request.callback = callback
  server.requests[request] = true
  if client.initialized then
    send(server, client, request)
  end
  return function()
    if server.requests[request] and request.id then
      client:cancel_request(request.id)
    end
    server.requests[request] = nil
  end
end

return M
