--- The names of branches and tags. They are read from git's files, since running git would obey the repository's settings.
local M = {}

local KINDS = { "heads", "remotes", "tags" }

local function lines_of(file)
  local stat = vim.uv.fs_stat(file)
  return stat and stat.type == "file" and vim.fn.filereadable(file) == 1 and vim.fn.readfile(file) or {}
end

local function from(folder, path)
  return path and (vim.fn.isabsolutepath(path) == 1 and path or vim.fs.joinpath(folder, path))
end

--- A worktree's `.git` is a file that points at a folder, which points at the one with the names.
local function common_folder(root)
  local git = vim.fs.find(".git", { path = root, upward = true })[1]
  git = git and (from(vim.fs.dirname(git), (lines_of(git)[1] or ""):match("^gitdir: (.+)")) or git)
  return git and (from(git, lines_of(vim.fs.joinpath(git, "commondir"))[1]) or git)
end

local function names_of(git, kind)
  local names = {}
  for name, type in vim.fs.dir(vim.fs.joinpath(git, "refs", kind), { depth = 10 }) do
    names[#names + 1] = type == "file" and not vim.endswith(name, ".lock") and name or nil
  end
  for _, line in ipairs(lines_of(vim.fs.joinpath(git, "packed-refs"))) do
    names[#names + 1] = line:match("^%x+ refs/" .. kind .. "/(.+)")
  end
  table.sort(names)
  return names
end

--- HEAD, then the projects' branches, remote branches and tags.
function M.names(roots)
  local names, seen = { "HEAD" }, {}
  for _, kind in ipairs(KINDS) do
    for _, root in ipairs(roots) do
      local git = common_folder(root)
      for _, name in ipairs(git and names_of(git, kind) or {}) do
        names[#names + 1] = not seen[name] and name or nil
        seen[name] = true
      end
    end
  end
  return names
end

return M
