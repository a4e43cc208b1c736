--- An index's status in words.
local cures = require("dowse.cures")
local text = require("dowse.text")

local M = {}

--- A word or two, with nothing from the repository.
function M.brief(index)
  if index.state == "indexfailed" then
    return "failed"
  elseif index.state == "not_found" then
    return "not indexed"
  elseif index.download then
    return "fetching the model"
  elseif index.state == "indexing" then
    return ("%s %d%%"):format(index.phase or "indexing", index.progress)
  elseif index.paused then
    return "paused"
  end
  return index.semantic == "unavailable" and "keywords only" or "ready"
end

local function counts(index)
  local parts = { M.brief(index) }
  if index.state ~= "not_found" then
    vim.list_extend(parts, { text.counted(index.files, "file"), text.counted(index.chunks, "chunk") })
  end
  if index.pending_files > 0 then
    table.insert(parts, index.pending_files .. " pending")
  end
  local state = table.concat(parts, ", ") .. (index.error and ": " .. index.error or "")
  return state:find("[.!?]$") and state or state .. "."
end

--- The state, and for a failed index the command that tries again.
function M.full(index)
  local cure = index.state == "indexfailed" and "reindex" or nil
  return cures.after(counts(index), { cures = { cure } })
end

return M
