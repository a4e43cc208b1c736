--- `:Dowse`. Each subcommand is one row of `SUBCOMMANDS`.
local dowse = require("dowse")
local executable = require("dowse.executable")
local libraries = require("dowse.libraries")
local projects = require("dowse.projects")
local results = require("dowse.results")
local servers = require("dowse.servers")
local status = require("dowse.status")
local text = require("dowse.text")

local M = {}

local QUERY_CHARACTERS = 2000
local COMPLETION_WAIT_MS = 500
-- A picker gets the start of a long answer, and the quickfix list as much as the server gives.
local PICKER_LINES, MOST_LINES = 200, 50000
local MOST_TOKENS = 20000
local GREP_FLAGS = { F = "literal", i = "ignoreCase", w = "wholeWord" }
local ROLES = { "call", "value", "type", "read", "write", "import", "implementation" }

local cancel_latest = function() end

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

-- What a subcommand is about. Each calls `use(subject, label, opts?)`, unless the user backs out.

local function query(call, use)
  local given = call.words ~= "" and call.words or vim.trim(table.concat(selection(call), "\n"))
  if given ~= "" then
    -- A search takes a whole report, and the server says so if even that is too long.
    local start = vim.fn.strcharpart(given, 0, QUERY_CHARACTERS)
    return use(call.subcommand == "search" and given or start, start)
  end
  vim.ui.input({ prompt = ("Dowse %s: "):format(call.subcommand) }, function(typed)
    if typed and typed:find("%S") then
      use(typed, typed)
    end
  end)
end

local function name(call, use)
  local word = vim.fn.expand("<cword>")
  if call.words == "" and call.range == 0 and vim.fn.mode() == "n" and word ~= "" then
    return use(word, word)
  end
  query(call, use)
end

local function line(call, use)
  use(call.line1, ("%s:%d"):format(vim.fn.expand("%:t"), call.line1))
end

local function cursor(call, use)
  line(call, function(lnum, label)
    use({ lnum = lnum, col = call.range == 0 and vim.fn.col(".") or nil }, label)
  end)
end

local function cursor_and_roles(call, use)
  local roles = vim.split(call.words, "%s+", { trimempty = true })
  for _, role in ipairs(roles) do
    if not vim.list_contains(ROLES, role) then
      return text.say("A role is one of " .. table.concat(ROLES, ", ") .. ".", vim.log.levels.ERROR)
    end
  end
  cursor(call, function(place, label)
    use(place, label, { roles = roles })
  end)
end

local function question(call, use)
  local library, words = call.words:match("^(%S*)%s*(.*)$")
  -- The selection is read first, since a picker ends Visual mode.
  words = words ~= "" and words or vim.trim(table.concat(selection(call), "\n"))
  local function ask_of(chosen)
    query(vim.tbl_extend("force", call, { words = words, range = 0 }), function(asked, label)
      use({ library = chosen, query = asked }, chosen .. " " .. label)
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

local function pattern(call, use)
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
  query(vim.tbl_extend("force", call, { words = "", range = 0 }), function(typed)
    use(typed, typed, opts)
  end)
end

local function path(call, use)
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

local function edits(_, use)
  use(nil, "unsaved changes")
end

local function say_notes(reply, call)
  local notes = vim.list_extend({ reply.summary }, reply.notes)
  if reply.truncated and not call.bang and vim.list_contains({ "grep", "map" }, call.subcommand) then
    table.insert(notes, ("`:Dowse! %s` lists more."):format(call.subcommand))
  end
  if #notes > 0 then
    text.say(table.concat(notes, " "))
  end
end

--- How many sites there are, for a list that is counted.
local function tally(reply)
  if not reply.total or reply.candidates then
    return ""
  end
  return (#reply.results < reply.total and " (%d of %d)" or " (%d)"):format(#reply.results, reply.total)
end

--- A subcommand that lists the places which `find(subject, opts, callback)` gives.
local function listing(subject_of, find)
  return function(call)
    subject_of(call, function(subject, label, opts)
      cancel_latest()
      cancel_latest = find(subject, opts, function(problem, items, reply)
        if problem then
          return text.say(problem, vim.log.levels.ERROR)
        elseif #items == 0 then
          return text.say(table.concat({ "Nothing found.", unpack(reply.notes) }, " "))
        end
        label = reply.subject and reply.subject.symbol or label
        local title = text.visible(("Dowse %s: %s"):format(call.subcommand, (label:gsub("%s+", " "))))
        title = text.fit(title, vim.o.columns - 1 - #tally(reply)) .. tally(reply)
        -- Opening a window wipes a message, and Neovim's own picker holds back a later one.
        if call.bang then
          results.to_quickfix(title, items)
          vim.cmd.redraw()
          say_notes(reply, call)
        else
          say_notes(reply, call)
          results.pick(title, items)
        end
      end)
    end)
  end
end

--- Runs a server command, and says what `describe` makes of the reply.
local function report(command, argument, describe)
  servers.ask(command, argument, function(problem, reply)
    if problem then
      return text.say(problem, vim.log.levels.ERROR)
    end
    text.say(table.concat({ describe(reply), unpack(reply.notes) }, " "))
  end)
end

local function reporting_status(command)
  return function()
    report(command, {}, function(reply)
      return ("%s: %s."):format(vim.fs.basename(reply.index.root), status.full(reply.index))
    end)
  end
end

local function confirming(command, message)
  return function()
    report(command, {}, function()
      return message
    end)
  end
end

local function clear(call)
  local root, delete = servers.current_root(), confirming("dowse.clear", "The index is deleted.")
  if call.bang then
    return delete()
  end
  local prompt = ("Delete the index of %s?"):format(text.visible(vim.fn.fnamemodify(root, ":~")))
  vim.ui.select({ "Delete it", "Keep it" }, { prompt = prompt }, function(_, choice)
    if choice == 1 and servers.current_root() == root then
      delete()
    end
  end)
end

local function why()
  local file = projects.file_of(vim.api.nvim_get_current_buf())
  if not file then
    return text.say("This buffer is not a file.", vim.log.levels.ERROR)
  end
  report("dowse.why", { uri = vim.uri_from_bufnr(0) }, function(reply)
    local verdict = reply.results[1]
    return ("%s is %s%s"):format(verdict.path, verdict.status, verdict.reason and ": " .. verdict.reason or ".")
  end)
end

local function install()
  executable.install(servers.attach_all)
end

local function impact(_, opts, callback)
  return dowse.impact(opts, callback)
end

local function docs(asked, _, callback)
  return dowse.docs(asked.library, asked.query, callback)
end

local function symbol_names(word)
  local names
  if word == "" or not servers.client_of(servers.current_root()) then
    return {}
  end
  local cancel = dowse.symbol(word, nil, function(_, items)
    names = {}
    for _, item in ipairs(items) do
      local symbol = item.hit.symbol and text.visible(item.hit.symbol)
      if symbol and not vim.list_contains(names, symbol) then
        table.insert(names, symbol)
      end
    end
  end)
  vim.wait(COMPLETION_WAIT_MS, function()
    return names ~= nil
  end, 5)
  cancel()
  return names or {}
end

local function starting_with(word, candidates)
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, candidates)
end

local function role_names(word)
  return starting_with(word, ROLES)
end

local function flags_or_names(word)
  if word:find("^%-") then
    return starting_with(word, { "-F", "-i", "-w", "--ext" })
  end
  -- A qualified name is seldom spelled out in the text.
  local names = {}
  for _, symbol in ipairs(symbol_names(word)) do
    names[symbol:match("[^.]*$")] = true
  end
  return vim.fn.sort(starting_with(word, vim.tbl_keys(names)))
end

local function file_names(word)
  -- Vim's completion would run what stands between backticks.
  return word:find("`") and {} or vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(word, "file"))
end

local SUBCOMMANDS = {
  { "search", listing(query, dowse.search), takes_words = true },
  { "symbol", listing(name, dowse.symbol), takes_words = true, complete = symbol_names },
  { "grep", listing(pattern, dowse.grep), takes_words = true, complete = flags_or_names },
  { "map", listing(path, dowse.map), takes_words = true, complete = file_names },
  { "similar", listing(line, dowse.similar) },
  { "refs", listing(cursor_and_roles, dowse.refs), takes_words = true, complete = role_names },
  { "callers", listing(cursor, dowse.callers) },
  { "impact", listing(edits, impact) },
  { "docs", listing(question, docs), takes_words = true, complete = libraries.complete },
  { "status", reporting_status("dowse.status") },
  { "why", why },
  { "reindex", confirming("dowse.reindex", "Rebuilding the index. The old one answers meanwhile.") },
  { "clear", clear },
  { "pause", confirming("dowse.pause", "Embedding is paused. Names and words stay up to date.") },
  { "resume", confirming("dowse.resume", "Embedding has resumed.") },
  { "install", install },
}

local NAMES = vim.tbl_map(function(row)
  return row[1]
end, SUBCOMMANDS)

local function row_of(subcommand)
  return vim.iter(SUBCOMMANDS):find(function(row)
    return row[1] == subcommand
  end)
end

function M.run(call)
  local subcommand, bang, words = vim.trim(call.args):match("^([^%s!]*)(!?)%s*(.*)$")
  subcommand = subcommand == "" and "search" or subcommand
  local row = row_of(subcommand)
  if not row then
    return text.say("Use one of " .. table.concat(NAMES, ", ") .. ".", vim.log.levels.ERROR)
  elseif words ~= "" and not row.takes_words then
    return text.say(("`%s` takes no argument."):format(subcommand), vim.log.levels.ERROR)
  end
  row[2](vim.tbl_extend("force", call, { subcommand = subcommand, words = words, bang = call.bang or bang == "!" }))
end

function M.complete(word, before_cursor)
  local subcommand = before_cursor:match("Do%a*!?%s+(%a+)!?%s")
  if subcommand then
    local row = row_of(subcommand)
    return row and row.complete and row.complete(word, before_cursor) or {}
  end
  return starting_with(word, NAMES)
end

return M
