--- Where a line of one text stands in a later one. It knows nothing of buffers or files.
local M = {}

local diff = vim.text.diff or vim.diff -- Neovim 0.12 renamed it.

local WORD = "[%w_\128-\255]+"
local LANDMARK_LINES = 40
local LEAST_LIKENESS = 0.5
-- A changed line is looked for this far from its old place among the changed lines.
local REACH_LINES = 200

local indexes = setmetatable({}, { __mode = "k" })

--- The lines without their spaces, which formatters change, and the numbers of the lines that read alike.
local function index_of(lines)
  if not indexes[lines] then
    local keys, places = {}, {}
    for number, line in ipairs(lines) do
      local key = line:gsub("[%s%z]+", "")
      keys[number], places[key] = key, places[key] or {}
      table.insert(places[key], number)
    end
    indexes[lines] = { keys = keys, places = places }
  end
  return indexes[lines]
end

local function count(index, key)
  return #(index.places[key] or {})
end

--- Follows the nearest line at or above `lnum` that each text has once, if all is the same from there down.
--- Unlike a diff, this finds code that was moved, and tells equal lines apart by the functions that they are in.
local function by_landmark(old, new, lnum)
  for above = lnum, math.max(lnum - LANDMARK_LINES, 1), -1 do
    local key = old.keys[above]
    if key:find("%w") and count(old, key) == 1 and count(new, key) == 1 then
      local shift = new.places[key][1] - above
      for number = above, lnum do
        if old.keys[number] ~= new.keys[number + shift] then
          return nil
        end
      end
      return lnum + shift
    end
  end
end

local function words_of(line)
  local words, size = {}, 0
  for word in line:gmatch(WORD) do
    size, words[word] = size + (words[word] and 0 or #word), true
  end
  return words, size
end

--- From 0 to 1, by the letters of shared words. A part of the other line, as after wrapping, is just alike enough.
local function likeness(one, other)
  local words, size = words_of(one)
  local other_words, other_size = words_of(other)
  local shared, shared_words = 0, 0
  for word in pairs(words) do
    if other_words[word] then
      shared, shared_words = shared + #word, shared_words + 1
    end
  end
  local is_part = shared_words > 1 and shared == math.min(size, other_size)
  return math.max(2 * shared / math.max(size + other_size, 1), is_part and LEAST_LIKENESS or 0)
end

local function next_code(lines, lnum)
  repeat
    lnum = lnum + 1
  until not lines[lnum] or lines[lnum]:find("%S")
  return vim.trim(lines[lnum] or "")
end

--- Whether one word became another. The next line must agree, or else another function has taken this one's place.
local function is_renamed(before, lnum, after, candidate)
  local next_word = after[candidate]:gmatch(WORD)
  for word in before[lnum]:gmatch(WORD) do
    local other = next_word()
    if other ~= word then
      local function renamed(line)
        return vim.trim((line:gsub(WORD, { [word] = other })))
      end
      local following = next_code(before, lnum)
      return renamed(before[lnum]) == vim.trim(after[candidate])
        and vim.list_contains({ following, renamed(following) }, next_code(after, candidate))
    end
  end
  return false
end

--- The word at a column, or else the first one after it, and where that starts.
local function word_at(line, col)
  for start, word in line:gmatch("()(" .. WORD .. ")") do
    if start + #word > col then
      return word, start
    end
  end
end

local function column_in(line, old_line, col)
  if line:sub(1, col) == old_line:sub(1, col) then
    return col
  end
  local name, old_start = word_at(old_line, col)
  local nearest
  for start, word in line:gmatch("()(" .. WORD .. ")") do
    if word == name and (not nearest or math.abs(start - old_start) < math.abs(nearest - old_start)) then
      nearest = start
    end
  end
  if nearest then
    return math.max(nearest + col - old_start, 1)
  end
  return line:sub(1, col - 1) == old_line:sub(1, col - 1) and col or line:find("%S") or 1
end

--- Among a hunk's new lines, the one that an edit made of line `lnum`.
local function edited(before, after, hunk, lnum, col)
  local old, new = index_of(before), index_of(after)
  local old_first, old_count, new_first, new_count = unpack(hunk)
  local expected, name = new_first + lnum - old_first, word_at(before[lnum], col)
  if old_count == new_count and is_renamed(before, lnum, after, expected) then
    return expected
  end
  local best, best_score = nil, 0
  for number = math.max(new_first, expected - REACH_LINES), math.min(new_first + new_count - 1, expected + REACH_LINES) do
    local key = new.keys[number]
    local was_moved_here = key ~= old.keys[lnum] and count(new, key) <= count(old, key)
    local score = not was_moved_here and words_of(after[number])[name] and likeness(before[lnum], after[number]) or 0
    if score < LEAST_LIKENESS then
      score = not was_moved_here and is_renamed(before, lnum, after, number) and LEAST_LIKENESS or 0
    end
    if
      score > best_score or best and score == best_score and math.abs(number - expected) < math.abs(best - expected)
    then
      best, best_score = number, score
    end
  end
  -- A deleted line must not take the place of an edited neighbour.
  for rival = math.max(old_first, lnum - REACH_LINES), math.min(old_first + old_count - 1, lnum + REACH_LINES) do
    if best and likeness(before[rival], after[best]) > best_score then
      return nil
    end
  end
  return best
end

--- Gives a function from a place in `before` to its place in `after`, or to nil if its code is gone.
---@param before string[]
---@param after string[]
---@return fun(lnum: integer, col: integer): integer?, integer?
function M.between(before, after)
  local old, new, hunks = index_of(before), index_of(after), nil

  local function by_diff(lnum, col)
    local opts = { result_type = "indices", algorithm = "patience" }
    hunks = hunks or diff(table.concat(old.keys, "\n") .. "\n", table.concat(new.keys, "\n") .. "\n", opts)
    local shift = 0
    for _, hunk in ipairs(hunks) do
      local old_first, old_count, _, new_count = unpack(hunk)
      -- A hunk that only adds lines names the line before them.
      if lnum < old_first + (old_count == 0 and 1 or 0) then
        break
      elseif lnum < old_first + old_count then
        return edited(before, after, hunk, lnum, col)
      end
      shift = shift + new_count - old_count
    end
    return lnum + shift
  end

  return function(lnum, col)
    local found = before[lnum] and (by_landmark(old, new, lnum) or by_diff(lnum, col))
    if found and after[found] then
      return found, column_in(after[found], before[lnum], col)
    end
  end
end

return M
