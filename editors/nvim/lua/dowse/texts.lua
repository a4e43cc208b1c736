--- A file's lines as the user would see them now: its buffer's if that is loaded, and else those on disk.
local projects = require("dowse.projects")

local M = {}

-- The same table is given for as long as a file stays the same, so callers can tell a change by identity.
local lines_by_version = setmetatable({}, { __mode = "v" })
local files_by_name = {}

local function loaded_buffers()
  local buffers = {}
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == "" then
      local name = vim.api.nvim_buf_get_name(buffer)
      files_by_name[name] = files_by_name[name] or projects.file_of(buffer) or name
      buffers[name], buffers[files_by_name[name]] = buffer, buffer
    end
  end
  return buffers
end

local function from_buffer(buffer)
  local version = ("%d %d"):format(buffer, vim.api.nvim_buf_get_changedtick(buffer))
  local lines = lines_by_version[version] or vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
  lines_by_version[version] = lines
  return lines
end

local function from_disk(file)
  local stat = vim.uv.fs_stat(file)
  if not stat or stat.type ~= "file" then
    return nil
  end
  local version = ("%s %d %d %d"):format(file, stat.size, stat.ctime.sec, stat.ctime.nsec)
  local lines = lines_by_version[version]
  if not lines then
    -- As in a buffer, this drops a byte order mark and carriage returns.
    local was_read, read = pcall(vim.fn.readfile, file)
    lines = was_read and (read[1] and read or { "" }) or nil
    lines_by_version[version] = lines
  end
  return lines
end

--- Gives a function from a file's name to its lines, which are nil if it cannot be read, and to its loaded buffer.
--- It looks at each file once, so it is good for one moment.
---@return fun(file: string): string[]?, integer?
function M.reader()
  local buffers, seen = loaded_buffers(), {}
  return function(file)
    if not seen[file] then
      local buffer = buffers[file] or buffers[vim.fs.normalize(file, { expand_env = false })]
      seen[file] = { lines = buffer and from_buffer(buffer) or from_disk(file), buffer = buffer }
    end
    return seen[file].lines, seen[file].buffer
  end
end

return M
