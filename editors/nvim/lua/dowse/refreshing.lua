--- Asking again while an answer is provisional, as it is while the index is being built.
local M = {}

-- A large project takes minutes to index, so the pauses grow.
local FIRST_PAUSE_MS, LONGEST_PAUSE_MS = 1000, 8000

local function tick_of(buffer)
  return buffer and vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_changedtick(buffer)
end

--- Gives `callback` the answer of `send`. With `refresh`, it gets later ones too, until one is final.
---@param send fun(answer: dowse.Callback): function Asks once, and gives a function that cancels.
---@param callback dowse.Callback
---@param buffer? integer A buffer whose next edit ends the asking.
---@return function cancel
function M.ask(send, callback, refresh, buffer)
  local tick, pause, is_cancelled, cancel = tick_of(buffer), FIRST_PAUSE_MS, false, nil
  local function ask()
    cancel = send(function(problem, items, reply)
      if refresh and reply and reply.provisional then
        vim.defer_fn(function()
          if not is_cancelled and tick_of(buffer) == tick then
            ask()
          end
        end, pause)
        pause = math.min(2 * pause, LONGEST_PAUSE_MS)
      end
      callback(problem, items, reply)
    end)
  end
  ask()
  return function()
    is_cancelled = true
    if cancel then
      cancel()
    end
  end
end

return M
