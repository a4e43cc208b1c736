--- The public functions. See `:help dowse-lua`.
local impact = require("dowse.impact")
local options = require("dowse.options")
local projects = require("dowse.projects")
local refreshing = require("dowse.refreshing")
local results = require("dowse.results")
local servers = require("dowse.servers")
local status = require("dowse.status")

local M = {}

M.setup = options.set
M.open = results.open

local function ask(command, argument, opts, callback)
  argument = vim.tbl_extend("force", opts or {}, argument)
  local root, refresh = argument.root or servers.current_root(), argument.refresh
  argument.root, argument.refresh = nil, nil
  -- After an edit, the same line may hold other code.
  local buffer = argument.line and vim.api.nvim_get_current_buf() or nil
  return refreshing.ask(function(answer)
    return servers.ask(command, argument, function(problem, reply)
      answer(problem, reply and results.items(reply, command == "dowse.references") or {}, reply)
    end, root)
  end, callback, refresh, buffer)
end

local function about_changes(find_in, opts, callback)
  local roots = opts and opts.root and { opts.root } or servers.open_roots()
  return refreshing.ask(function(answer)
    return find_in(roots, { since = opts and opts.since, depth = opts and opts.depth }, answer)
  end, callback, opts and opts.refresh)
end

local function find(command, argument, opts, callback)
  return ask(command, argument, vim.tbl_extend("force", { limit = options.get().limit }, opts or {}), callback)
end

local function about_file(send, command, argument, opts, callback)
  local file = projects.file_of(vim.api.nvim_get_current_buf())
  if not file then
    callback("This buffer is not a file.", {})
    return function() end
  end
  argument.uri = vim.uri_from_fname(file)
  return send(command, argument, opts, callback)
end

local function at_place(command, place, opts, callback)
  local character = place.col and vim.str_utfindex(vim.fn.getline(place.lnum), "utf-16", place.col - 1, false)
  return about_file(ask, command, { line = place.lnum, character = character }, opts, callback)
end

---@alias dowse.Callback fun(problem: string?, items: dowse.Item[], reply: table?)

---@param opts? {limit?: integer, extensions?: string[]}
---@param callback dowse.Callback
---@return function cancel
function M.search(query, opts, callback)
  return find("dowse.search", { query = query }, opts, callback)
end

---@param opts? {limit?: integer}
---@param callback dowse.Callback
---@return function cancel
function M.symbol(name, opts, callback)
  return find("dowse.symbol", { name = name }, opts, callback)
end

--- Every line that matches a regular expression, in the order of the files.
---@param opts? {literal?: boolean, ignoreCase?: boolean, wholeWord?: boolean, extensions?: string[], uri?: string, limit?: integer, offset?: integer}
---@param callback dowse.Callback
---@return function cancel
function M.grep(pattern, opts, callback)
  return ask("dowse.grep", { pattern = pattern }, opts, callback)
end

--- The overview of a folder, or the outline of a file.
---@param path string? By default, the current project.
---@param opts? {maxTokens?: integer}
---@param callback dowse.Callback
---@return function cancel
function M.map(path, opts, callback)
  return ask("dowse.overview", { uri = path and vim.uri_from_fname(vim.fs.abspath(path)) }, opts, callback)
end

--- Code like that at a line of the current buffer.
---@param opts? {limit?: integer}
---@param callback dowse.Callback
---@return function cancel
function M.similar(line, opts, callback)
  return about_file(find, "dowse.similar", { line = line }, opts, callback)
end

--- The call sites of the function called at a place in the current buffer, or else of the one around it.
---@param place {lnum: integer, col?: integer} From 1, with `col` in bytes.
---@param opts? {limit?: integer}
---@param callback dowse.Callback
---@return function cancel
function M.callers(place, opts, callback)
  return at_place("dowse.callers", place, opts, callback)
end

--- Every use of the name at a place in the current buffer, or else of the definition around it.
---@param place {lnum: integer, col?: integer} From 1, with `col` in bytes.
---@param opts? {limit?: integer, roles?: string[]}
---@param callback dowse.Callback
---@return function cancel
function M.refs(place, opts, callback)
  return at_place("dowse.references", place, opts, callback)
end

--- In every open project: the changed definitions, the code that uses them, and the tests to run.
---@param opts? {since?: string, depth?: integer} Without `since`, the changes are the unsaved ones.
---@param callback dowse.Callback
---@return function cancel
function M.impact(opts, callback)
  return about_changes(impact.everything, opts, callback)
end

--- Only the tests of `impact`.
---@param opts? {since?: string, depth?: integer}
---@param callback dowse.Callback
---@return function cancel
function M.tests(opts, callback)
  return about_changes(impact.tests, opts, callback)
end

--- Passages from the version of a library that the project has installed.
---@param library string A name or an id.
---@param callback dowse.Callback
---@return function cancel
function M.docs(library, query, callback, opts)
  return ask("dowse.docs", { library = library, query = query }, opts, callback)
end

--- Plain text for the current buffer, or "" if Dowse is not attached to it. It touches neither disk nor server.
function M.statusline()
  for _, server in pairs(servers.by_root) do
    if server.client_id and vim.lsp.buf_is_attached(0, server.client_id) then
      return "Dowse: " .. (server.index and status.brief(server.index) or "starting")
    end
  end
  return ""
end

return M
