--- The impact of changes in several projects, each of which has its own server, as one answer.
local results = require("dowse.results")
local servers = require("dowse.servers")

local M = {}

--- The folder's name, or more of its path if another project has that name too.
local function name_of(root, roots)
  local name = vim.fs.basename(root)
  local is_shared = vim.iter(roots):any(function(other)
    return other ~= root and vim.fs.basename(other) == name
  end)
  return is_shared and vim.fn.fnamemodify(root, ":~") or name
end

--- A project that fails is named in a note. Only if all do is there no reply.
local function merged(roots, answers)
  local whole, failures = { results = {}, notes = {} }, 0
  local names_by_note, notes = {}, {}
  for _, root in ipairs(roots) do
    local problem, reply, name = answers[root].problem, answers[root].reply, name_of(root, roots)
    if #roots == 1 then
      return problem, reply
    elseif problem then
      failures = failures + 1
      table.insert(whole.notes, ("%s was not looked at: %s"):format(name, problem))
    else
      for _, hit in ipairs(reply.results) do
        hit.project = name
        table.insert(whole.results, hit)
      end
      for _, note in ipairs(reply.notes) do
        notes[#notes + 1] = not names_by_note[note] and note or nil
        names_by_note[note] = vim.list_extend(names_by_note[note] or {}, { name })
      end
      whole.provisional, whole.truncated = whole.provisional or reply.provisional, whole.truncated or reply.truncated
    end
  end
  if failures == #roots then
    return table.concat(whole.notes, " ")
  end
  for _, note in ipairs(notes) do
    table.insert(whole.notes, ("%s: %s"):format(table.concat(names_by_note[note], ", "), note))
  end
  return nil, whole
end

local function ask_all(roots, argument, hits_of, callback)
  local answers, cancels = {}, {}
  for _, root in ipairs(roots) do
    local cancel = servers.ask("dowse.impact", argument, function(problem, reply)
      if reply then
        reply.results = hits_of(reply, root)
      end
      answers[root] = { problem = problem, reply = reply }
      if vim.tbl_count(answers) < #roots then
        return
      end
      problem, reply = merged(roots, answers)
      local broken, others = {}, {}
      for _, item in ipairs(reply and results.items(reply, false) or {}) do
        table.insert(item.hit.left_behind and broken or others, item)
      end
      callback(problem, vim.list_extend(broken, others), reply)
    end, root)
    table.insert(cancels, cancel)
  end
  return function()
    for _, cancel in ipairs(cancels) do
      cancel()
    end
  end
end

local function all_hits(reply)
  return reply.results
end

--- The list of tests may be cut, but that of their files is whole, so a file with no row of its own gets one.
local function test_hits(reply, root)
  local hits, listed = {}, {}
  for _, hit in ipairs(reply.results) do
    if hit.relation == "test" then
      hits[#hits + 1], listed[hit.path] = hit, true
    end
  end
  for _, path in ipairs(reply.test_files or {}) do
    if not listed[path] then
      local uri = vim.uri_from_fname(vim.fs.joinpath(reply.index and reply.index.root or root, path))
      table.insert(hits, { uri = uri, path = path, kind = "file", start_line = 1, relation = "test" })
    end
  end
  return hits
end

--- Broken callers come first.
---@param callback dowse.Callback
---@return function cancel
function M.everything(roots, argument, callback)
  return ask_all(roots, argument, all_hits, callback)
end

---@param callback dowse.Callback
---@return function cancel
function M.tests(roots, argument, callback)
  return ask_all(roots, argument, test_hits, callback)
end

return M
