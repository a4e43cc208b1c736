--- `:Dowse`. Each subcommand is one row of `SUBCOMMANDS`.
local completion = require("dowse.completion")
local dowse = require("dowse")
local libraries = require("dowse.libraries")
local listing = require("dowse.listing")
local subjects = require("dowse.subjects")
local text = require("dowse.text")
local upkeep = require("dowse.upkeep")

local M = {}

local function impact(_, opts, callback)
  return dowse.impact(opts, callback)
end

local function tests(_, opts, callback)
  return dowse.tests(opts, callback)
end

local function docs(query, opts, callback)
  return dowse.docs(opts.library, query, callback, { root = opts.root, refresh = opts.refresh })
end

-- Those that complete words are those that take any.
local SUBCOMMANDS = {
  { "search", listing.of(subjects.query, dowse.search), complete = completion.nothing },
  { "symbol", listing.of(subjects.name, dowse.symbol), complete = completion.symbol_names },
  { "grep", listing.of(subjects.pattern, dowse.grep), complete = completion.flags_or_names },
  { "map", listing.of(subjects.path, dowse.map), complete = completion.file_names },
  { "similar", listing.of(subjects.line, dowse.similar) },
  { "refs", listing.of(subjects.cursor_and_roles, dowse.refs), complete = completion.role_names },
  { "callers", listing.of(subjects.cursor, dowse.callers) },
  { "impact", listing.of(subjects.changes, impact), complete = completion.revision_names },
  { "tests", listing.of(subjects.changes, tests), complete = completion.revision_names },
  { "docs", listing.of(subjects.question, docs), complete = libraries.complete },
  { "status", upkeep.status },
  { "why", upkeep.why },
  { "reindex", upkeep.reindex },
  { "clear", upkeep.clear },
  { "pause", upkeep.pause },
  { "resume", upkeep.resume },
  { "restart", upkeep.restart },
  { "install", upkeep.install },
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
  elseif words ~= "" and not row.complete then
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
  return completion.starting_with(word, NAMES)
end

return M
