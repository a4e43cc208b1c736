--- Choosing one of the project's installed libraries.
local servers = require("dowse.servers")
local text = require("dowse.text")

local M = {}

local COMPLETION_WAIT_MS = 500

local function row(library)
  local users = table.concat(library.used_by, ", ")
  local parts = { library.name, library.version }
  parts[#parts + 1] = users ~= "" and users ~= "." and ("[%s]"):format(users) or nil
  parts[#parts + 1] = library.summary
  return text.fit(text.visible(vim.trim(table.concat(parts, "  "))), vim.o.columns - 5)
end

--- Calls `use(id)`, unless the user backs out.
function M.pick(use)
  servers.ask("dowse.libraries", {}, function(problem, reply)
    if problem then
      return text.say(problem, vim.log.levels.ERROR)
    elseif #reply.results == 0 then
      return text.say(table.concat({ "No installed library was found.", unpack(reply.notes) }, " "))
    end
    local opts = { prompt = "Dowse docs: library", kind = "dowse.library", format_item = row }
    vim.ui.select(reply.results, opts, function(library)
      if library then
        use(library.id)
      end
    end)
  end)
end

function M.complete(word, before_cursor)
  if not before_cursor:find("docs!?%s+%S*$") or not servers.client_of(servers.current_root()) then
    return {}
  end
  local found
  local cancel = servers.ask("dowse.libraries", {}, function(_, reply)
    found = reply and reply.results or {}
  end)
  vim.wait(COMPLETION_WAIT_MS, function()
    return found ~= nil
  end, 5)
  cancel()
  local names = {}
  for _, library in ipairs(found or {}) do
    local name = text.visible(library.name)
    if vim.startswith(name:lower(), word:lower()) and not vim.list_contains(names, name) then
      table.insert(names, name)
    end
  end
  return names
end

return M
