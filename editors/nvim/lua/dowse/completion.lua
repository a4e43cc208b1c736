--- What <Tab> offers after a subcommand.
local dowse = require("dowse")
local revisions = require("dowse.revisions")
local servers = require("dowse.servers")
local subjects = require("dowse.subjects")
local text = require("dowse.text")

local M = {}

local COMPLETION_WAIT_MS = 500

function M.symbol_names(word)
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

function M.starting_with(word, candidates)
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, candidates)
end

function M.nothing()
  return {}
end

function M.role_names(word)
  return M.starting_with(word, subjects.ROLES)
end

function M.flags_or_names(word)
  if word:find("^%-") then
    return M.starting_with(word, { "-F", "-i", "-w", "--ext" })
  end
  -- A qualified name is seldom spelled out in the text.
  local names = {}
  for _, symbol in ipairs(M.symbol_names(word)) do
    names[symbol:match("[^.]*$")] = true
  end
  return vim.fn.sort(M.starting_with(word, vim.tbl_keys(names)))
end

function M.file_names(word)
  -- Vim's completion would run what stands between backticks.
  return word:find("`") and {} or vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(word, "file"))
end

function M.revision_names(word)
  return M.starting_with(word, vim.tbl_map(text.visible, revisions.names(servers.open_roots())))
end

return M
