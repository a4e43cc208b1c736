--- An index's status in words.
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

function M.full(index)
  local parts = { M.brief(index) }
  if index.state ~= "not_found" then
    vim.list_extend(parts, { text.counted(index.files, "file"), text.counted(index.chunks, "chunk") })
  end
  if index.pending_files > 0 then
    table.insert(parts, index.pending_files .. " pending")
  end
  return table.concat(parts, ", ") .. (index.error and ": " .. index.error or "")
end

return M
