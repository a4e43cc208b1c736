--- Which project a buffer belongs to, by the same rules as the daemon.
local M = {}

local function real(path)
  return vim.fs.normalize(vim.uv.fs_realpath(path) or path, { expand_env = false })
end

local function is_submodule(git)
  local file = vim.fn.filereadable(git) == 1 and io.open(git)
  if not file then
    return false
  end
  local pointer = (file:read(4096) or ""):gsub("\\", "/")
  file:close()
  return pointer:find("/modules/") ~= nil and not pointer:find("/worktrees/[^/]+/?%s*$")
end

--- The home folder and the file system's root are never projects.
function M.can_be_root(folder)
  return folder ~= real(vim.uv.os_homedir() or "/") and folder ~= vim.fs.dirname(folder)
end

--- The nearest folder at or above `start` with `.git` or `.dowse.toml`; failing that, the nearest key of `known`.
function M.root_of(start, known)
  local submodule, nearest_known
  for folder in vim.fs.parents(vim.fs.joinpath(start, "file")) do
    if M.can_be_root(folder) then
      local git = vim.fs.joinpath(folder, ".git")
      if is_submodule(git) then
        submodule = folder
      elseif vim.uv.fs_stat(git) or vim.uv.fs_stat(vim.fs.joinpath(folder, ".dowse.toml")) then
        return folder
      end
      nearest_known = nearest_known or (known[folder] and folder)
    end
  end
  return nearest_known or submodule
end

--- The file that a buffer edits. Help, terminals, listings, URLs and git's own files have none.
function M.file_of(buffer)
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.bo[buffer].buftype ~= "" then
    return nil
  end
  local name = vim.api.nvim_buf_get_name(buffer)
  if name == "" or name:find("^%a[%w+.-]+://") or vim.fn.isdirectory(name) == 1 then
    return nil
  end
  local file = real(vim.fs.joinpath(real(vim.fs.dirname(name)), vim.fs.basename(name)))
  return not file:find("/.git/", 1, true) and file or nil
end

function M.working_folder()
  return real(vim.fn.getcwd())
end

return M
