--- The server names cures by id, and each editor words them as its own commands.
local M = {}

local WORDING = {
  resume = "Run :Dowse resume to go on.",
  reindex = "Run :Dowse reindex to rebuild the index.",
  why = "Run :Dowse why in the file to see the reason.",
  restart = "Run :Dowse restart to start afresh.",
}

--- A sentence for each known cure of a reply, or of an error's data.
function M.worded(carrier)
  local sentences = {}
  for _, id in ipairs(type(carrier) == "table" and carrier.cures or {}) do
    sentences[#sentences + 1] = WORDING[id]
  end
  return sentences
end

function M.after(message, carrier)
  return table.concat({ message, unpack(M.worded(carrier)) }, " ")
end

return M
