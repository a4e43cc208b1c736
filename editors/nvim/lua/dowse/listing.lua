--- Subcommands that list places: asking, titling the answer, showing it, and keeping it fresh.
local pickers = require("dowse.pickers")
local quickfix = require("dowse.quickfix")
local servers = require("dowse.servers")
local subjects = require("dowse.subjects")
local text = require("dowse.text")

local M = {}

local TYPING_PAUSE_MS = 100
local ABOUT_CHANGES = { impact = true, tests = true }

local cancel_latest = function() end

local function notes_of(reply, call)
  local notes = vim.list_extend({ reply.summary }, reply.notes)
  if reply.truncated and not call.bang and vim.list_contains({ "grep", "map" }, call.subcommand) then
    table.insert(notes, ("`:Dowse! %s` lists more."):format(call.subcommand))
  end
  return notes
end

local function say_notes(items, reply, call)
  local notes = notes_of(reply, call)
  if #items == 0 then
    table.insert(notes, 1, reply.provisional and "Nothing found yet: ask again in a moment." or "Nothing found.")
  end
  if #notes > 0 then
    text.say(table.concat(notes, " "))
  end
end

--- What a title ends in: the counts, and whether a better answer may follow.
local function tally(items, reply)
  local parts, broken, tests = {}, 0, 0
  for _, item in ipairs(items) do
    broken, tests = broken + (item.hit.left_behind and 1 or 0), tests + (item.hit.relation == "test" and 1 or 0)
  end
  if reply.total and not reply.candidates then
    parts[1] = (#reply.results < reply.total and "%d of %d" or "%d"):format(#reply.results, reply.total)
  end
  parts[#parts + 1] = broken > 0 and text.counted(broken, "broken caller") or nil
  parts[#parts + 1] = tests > 0 and text.counted(tests, "test") or nil
  parts[#parts + 1] = reply.provisional and "provisional" or nil
  return #parts > 0 and (" (%s)"):format(table.concat(parts, ", ")) or ""
end

local function title_of(call, label, ending, width)
  label = vim.trim((label:gsub("%s+", " ")))
  local title = text.visible("Dowse " .. call.subcommand .. (label ~= "" and ": " .. label or ""))
  return text.fit(title, math.max(width - #ending, 10)) .. ending
end

--- Shows a first answer. Gives a function that shows a later one in its place, where that can be done.
---@return dowse.Update?
local function show(call, picker, title, items, reply)
  -- A list that was left in place would pass for the answer, and `:cdo` would edit its lines.
  local is_outdated = #items == 0 and ABOUT_CHANGES[call.subcommand] and ABOUT_CHANGES[quickfix.subcommand()]
  -- Opening a window wipes a message, and Neovim's own picker holds back a later one.
  if picker == "quickfix" or is_outdated then
    local update = quickfix.show(title, items, call.subcommand)
    vim.cmd.redraw()
    say_notes(items, reply, call)
    return update
  end
  say_notes(items, reply, call)
  return #items > 0 and pickers.open(picker, title, items) or nil
end

local function list(call, picker, find, subject, label, opts)
  local update, has_shown, cancel
  cancel = find(subject, opts, function(problem, items, reply)
    if problem then
      return text.say(problem, vim.log.levels.ERROR)
    end
    local about = reply.subject and reply.subject.symbol or label
    local title = title_of(call, about, tally(items, reply), pickers.title_width(picker))
    if not has_shown then
      has_shown, update = true, show(call, picker, title, items, reply)
    elseif not update(title, items) then
      update = nil
    elseif not reply.provisional then
      text.say(table.concat({ "The list is now up to date.", unpack(notes_of(reply, call)) }, " "))
    end
    if not update then
      cancel()
    end
  end)
  cancel_latest = cancel
end

--- Searches as the user types. A message at each key would be in the way, so the title carries the notes.
local function list_live(call, picker, find, label, opts)
  local width, latest, update = pickers.title_width(picker), nil, nil
  local function search(typed)
    if not typed:find("%S") then
      return update(title_of(call, label, "", width), {})
    end
    cancel_latest = find(typed, opts, function(problem, items, reply)
      local note = problem or table.concat(notes_of(reply, call), " ")
      if not update(title_of(call, label .. " " .. note, reply and tally(items, reply) or "", width), items) then
        cancel_latest()
      end
    end)
  end
  update = pickers.open(picker, title_of(call, label, "", width), {}, function(typed)
    local this = {}
    latest = this
    cancel_latest()
    vim.defer_fn(function()
      if latest == this then
        search(typed)
      end
    end, TYPING_PAUSE_MS)
  end)
end

--- A subcommand that lists the places which `find(subject, opts, callback)` gives.
---@param subject_of function One of `dowse.subjects`.
function M.of(subject_of, find)
  return function(call)
    -- Once a picker is open, its own buffer is the current one.
    local root = not ABOUT_CHANGES[call.subcommand] and servers.current_root() or nil
    subject_of(call, function(subject, label, opts)
      local picker, lack = "quickfix", nil
      if not call.bang then
        picker, lack = pickers.chosen()
      end
      if lack then
        text.say(lack, vim.log.levels.WARN)
      end
      cancel_latest()
      opts = vim.tbl_extend("force", opts or {}, { root = root, refresh = true })
      if subject ~= subjects.TO_BE_TYPED then
        return list(call, picker, find, subject, label, opts)
      elseif pickers.is_plugin(picker) then
        return list_live(call, picker, find, label, opts)
      end
      vim.ui.input({ prompt = ("Dowse %s: "):format(call.subcommand) }, function(typed)
        if typed and typed:find("%S") then
          list(call, picker, find, typed, label .. typed, opts)
        end
      end)
    end)
  end
end

return M
