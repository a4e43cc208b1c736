--- What a subcommand is about: its words, the selection, a register or the cursor.
--- Each function takes the call, and calls `use(subject, label, opts?)` unless the user backs out.
local libraries = require("dowse.libraries")
local projects = require("dowse.projects")
local servers = require("dowse.servers")
local text = require("dowse.text")

local M = {}

--- The subject when there is none yet, and the user must be asked.
M.TO_BE_TYPED = {}
M.ROLES = { "call", "value", "type", "read", "write", "import", "implementation" }

local QUERY_CHARACTERS = 2000
-- A picker gets the start of a long answer, and the quickfix list as much as the server gives.
local PICKER_LINES, MOST_LINES = 200, 50000
local MOST_TOKENS = 20000
local GREP_FLAGS = { F = "literal", i = "ignoreCase", w = "wholeWord" }

local function selection(call)
  local mode = vim.fn.mode()
  if mode:find("^[vV\22]") then -- A <Cmd> mapping stays in Visual mode, and gives no range.
    local lines = vim.fn.getregion(vim.fn.getpos("v"), vim.fn.getpos("."), { type = mode })
    vim.cmd("normal! \27")
    return lines
  elseif call.range == 0 then
    return {}
  elseif call.line1 == vim.fn.line("'<") and call.line2 == vim.fn.line("'>") and vim.fn.visualmode() ~= "" then
    return vim.fn.getregion(vim.fn.getpos("'<"), vim.fn.getpos("'>"), { type = vim.fn.visualmode() })
  end
  return vim.fn.getline(call.line1, call.line2)
end

--- The selection or the words, unless the words name a register, as `@+` does.
local function given_text(call)
  local register = call.subcommand == "search" and call.words:match('^@([%w"+*/.:-])$')
  local lines = register and vim.fn.getreg(register, 1, true) or call.words ~= "" and { call.words } or selection(call)
  return vim.trim(table.concat(lines, "\n")), register
end

function M.query(call, use)
  local given, register = given_text(call)
  if given ~= "" then
    -- A search takes a whole report, and the server says so if even that is too long.
    local start = vim.fn.strcharpart(given, 0, QUERY_CHARACTERS)
    return use(call.subcommand == "search" and given or start, start)
  elseif register then
    return text.say(("The register %s is empty."):format(register), vim.log.levels.ERROR)
  end
  use(M.TO_BE_TYPED, "")
end

function M.name(call, use)
  local word = vim.fn.expand("<cword>")
  if call.words == "" and call.range == 0 and vim.fn.mode() == "n" and word ~= "" then
    return use(word, word)
  end
  M.query(call, use)
end

function M.line(call, use)
  use(call.line1, ("%s:%d"):format(vim.fn.expand("%:t"), call.line1))
end

function M.cursor(call, use)
  M.line(call, function(lnum, label)
    use({ lnum = lnum, col = call.range == 0 and vim.fn.col(".") or nil }, label)
  end)
end

function M.cursor_and_roles(call, use)
  local roles = vim.split(call.words, "%s+", { trimempty = true })
  for _, role in ipairs(roles) do
    if not vim.list_contains(M.ROLES, role) then
      return text.say("A role is one of " .. table.concat(M.ROLES, ", ") .. ".", vim.log.levels.ERROR)
    end
  end
  M.cursor(call, function(place, label)
    use(place, label, { roles = roles })
  end)
end

function M.question(call, use)
  local library, words = call.words:match("^(%S*)%s*(.*)$")
  -- The selection is read first, since a picker ends Visual mode.
  words = words ~= "" and words or vim.trim(table.concat(selection(call), "\n"))
  local function ask_of(chosen)
    M.query(vim.tbl_extend("force", call, { words = words, range = 0 }), function(asked, label)
      use(asked, chosen .. " " .. label, { library = chosen })
    end)
  end
  if library ~= "" then
    return ask_of(library)
  end
  libraries.pick(ask_of)
end

--- Takes flags off the front of `words` into `opts`. Gives the rest, or nil for a flag that does not exist.
local function after_flags(words, opts)
  local flag, rest = words:match("^(%-%S+)%s*(.*)$")
  if not flag or flag == "--" then
    return rest or words
  elseif flag == "--ext" and rest ~= "" then
    local ending
    ending, rest = rest:match("^(%S+)%s*(.*)$")
    opts.extensions = vim.list_extend(opts.extensions or {}, { ending })
  elseif flag:find("^%-[Fiw]+$") then
    for letter in flag:gmatch("%a") do
      opts[GREP_FLAGS[letter]] = true
    end
  else
    return nil
  end
  return after_flags(rest, opts)
end

function M.pattern(call, use)
  local opts = { limit = call.bang and MOST_LINES or PICKER_LINES }
  local given = after_flags(call.words, opts)
  if not given then
    local usage = "The flags are -F, -i, -w and --ext ENDING. Put -- before a pattern that starts with a dash."
    return text.say(usage, vim.log.levels.ERROR)
  elseif given ~= "" then
    return use(given, given, opts)
  end
  -- A match lies within one line.
  local selected = vim.iter(selection(call)):find(function(each)
    return each:find("%S")
  end)
  local taken = selected or vim.fn.expand("<cword>")
  if taken ~= "" then
    return use(taken, taken, vim.tbl_extend("keep", opts, { literal = true, wholeWord = not selected }))
  end
  use(M.TO_BE_TYPED, "", opts)
end

function M.path(call, use)
  -- Completion escapes a name as for `:edit`. Vim's own expansion is not used, since it would run backticks.
  local named = call.words:gsub(vim.fn.has("win32") == 1 and "\\([ %%#])" or "\\(.)", "%1")
  local own, modifiers = call.words:match("^(%%)([:hp]*)$")
  if own and not projects.file_of(vim.api.nvim_get_current_buf()) then
    return text.say("This buffer is not a file.", vim.log.levels.ERROR)
  end
  named = own and vim.fn.expand("%:p" .. modifiers) or named
  local is_whole = call.bang or vim.fn.filereadable(vim.fs.abspath(named)) == 1
  local label = vim.fn.fnamemodify(named ~= "" and named or servers.current_root(), ":~:.")
  use(named ~= "" and named or nil, label, { maxTokens = is_whole and MOST_TOKENS or nil })
end

function M.changes(call, use)
  if call.words:find("%s") or call.words:find("^%-") then
    return text.say(
      ("Name one branch, tag or commit, as in :Dowse %s main"):format(call.subcommand),
      vim.log.levels.ERROR
    )
  elseif call.words == "" then
    return use(nil, "unsaved changes")
  end
  use(nil, "since " .. call.words, { since = call.words })
end

return M
