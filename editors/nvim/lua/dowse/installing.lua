--- Building the `dowse` command from this checkout. The installer in the server's source does the work; this finds it a
--- Python.
local M = {}

local IS_WINDOWS = vim.fn.has("win32") == 1
local VERSIONS = { "3.14", "3.13", "3.12", "3.11" }
local RUN_INSTALLER = "import sys; sys.path.insert(0, sys.argv.pop(1)); from dowse.installer.main import main; main()"
local CHECKOUT = vim.fn.fnamemodify(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)), ":h:h:h:h:h")
local SUITABLE = vim.fs.joinpath(CHECKOUT, "server/dowse/installer/suitable.py")
-- The Python that has wheels, as uv is asked for it and in words. Windows on Arm runs the x64 one under emulation.
local WANTED = {
  Windows_NT = { "cpython->=3.11,<3.15-windows-x86_64-none", "an x64 Python 3.11 to 3.14" },
  Darwin = { "cpython->=3.11,<3.15-macos-aarch64-none", "an Arm Python 3.11 to 3.14" },
  Linux = { "cpython>=3.11,<3.15", "Python 3.11 to 3.14" },
}

function M.program_in(environment, program)
  return vim.fs.joinpath(environment, IS_WINDOWS and "Scripts" or "bin", program .. (IS_WINDOWS and ".exe" or ""))
end

local function system_name()
  return IS_WINDOWS and "Windows_NT" or vim.uv.os_uname().sysname
end

local function wanted_python()
  -- Before macOS 14, which is Darwin 23, onnxruntime has no wheel for Python 3.14.
  if system_name() == "Darwin" and tonumber(vim.uv.os_uname().release:match("%d+")) < 23 then
    return "cpython->=3.11,<3.14-macos-aarch64-none", "an Arm Python 3.11 to 3.13"
  end
  return unpack(WANTED[system_name()])
end

local function unsupported_place()
  local system, uname = system_name(), vim.uv.os_uname()
  if not WANTED[system] then
    return system
  end
  -- Under Rosetta the machine is called x86_64, but the kernel's version still names the real one.
  if system == "Darwin" and not uname.version:find("ARM64") then
    return "an Intel Mac"
  end
  if system == "Linux" and uname.machine ~= "x86_64" and uname.machine ~= "aarch64" then
    return ("this processor (%s)"):format(uname.machine)
  end
  -- A system with glibc may have musl beside it, so this looks at what Neovim itself has loaded.
  local maps = system == "Linux" and vim.fn.filereadable("/proc/self/maps") == 1 and vim.fn.readfile("/proc/self/maps")
  if maps and table.concat(maps):find("/ld-musl-", 1, true) then
    return "a Linux without glibc, such as Alpine"
  end
end

--- Why there is no use in trying, if that is so.
function M.obstacle()
  if not vim.uv.fs_stat(SUITABLE) then
    return "The plugin is not inside a clone of Dowse, so there is nothing to build."
  end
  local place = unsupported_place()
  return place and ("It cannot run on %s, because LanceDB, which it needs, has no build for it."):format(place)
end

--- Yields until the command has ended. Returns whether it succeeded, and the last thing that it said.
local function run(job, command)
  local thread, unfinished, last_words = coroutine.running(), {}, ""
  local function reader(stream)
    return function(_, data)
      local lines = vim.split((unfinished[stream] or "") .. (data or "\n"), "\r?\n")
      unfinished[stream] = table.remove(lines)
      for _, line in ipairs(lines) do
        local percent, step = line:match("^progress: (%d+) (.*)")
        if percent then
          vim.schedule_wrap(job.on_progress)(tonumber(percent), step)
        elseif line:find("%S") then
          table.insert(job.log, line)
          last_words = line:find("^%s*hint:") and last_words or vim.trim(line)
        end
      end
    end
  end
  table.insert(job.log, "Running " .. table.concat(command, " "))
  local settings = { cwd = vim.fs.dirname(job.folder), stdout = reader("stdout"), stderr = reader("stderr") }
  local after = vim.schedule_wrap(function(result)
    assert(coroutine.resume(thread, result.code == 0 and result.signal == 0))
  end)
  local started, problem = pcall(vim.system, command, settings, after)
  if not started then
    return false, problem
  end
  local succeeded = coroutine.yield()
  return succeeded, last_words
end

local function pythons()
  local commands = { { "python3" }, { "python" } }
  for _, version in ipairs(VERSIONS) do
    table.insert(commands, IS_WINDOWS and { "py", "-V:" .. version } or { "python" .. version })
  end
  return vim.tbl_filter(function(command)
    command[1] = vim.fn.exepath(command[1])
    return command[1] ~= ""
  end, commands)
end

local function with(command, ...)
  return vim.list_extend(vim.list_slice(command), { ... })
end

--- Returns the problem, if no environment could be made.
local function create_environment(job, uv)
  local request, name = wanted_python()
  local problem = ("Install uv, or %s, then run :Dowse install"):format(name)
  if uv then
    local is_made, last_words = run(job, { uv, "venv", "--no-project", "--python", request, job.folder })
    if is_made and run(job, { M.program_in(job.folder, "python"), "-I", SUITABLE }) then
      return nil
    end
    local reason = is_made and "the Python that it chose has no wheels" or last_words
    problem = ("uv could not make an environment with %s (%s)."):format(name, reason)
  end
  for _, python in ipairs(pythons()) do
    if run(job, with(python, "-I", SUITABLE)) then
      local command = with(python, "-I", "-m", "venv", "--clear", job.folder, uv and "--without-pip" or nil)
      local is_made, last_words = run(job, command)
      if is_made then
        return nil
      end
      -- Debian and Ubuntu ship this part of Python apart.
      problem = run(job, with(python, "-I", "-c", "import ensurepip"))
          and ("Python could not create an environment (%s)."):format(last_words)
        or "Python could not create an environment. Install uv or the python3-venv package."
    end
  end
  return problem
end

local function fill_environment(job, uv)
  local paths = { vim.fs.joinpath(CHECKOUT, "server"), CHECKOUT, vim.fs.joinpath(CHECKOUT, "requirements.lock") }
  local command = { M.program_in(job.folder, "python"), "-I", "-c", RUN_INSTALLER, unpack(paths) }
  local is_done, last_words = run(job, uv and with(command, "--uv", uv) or command)
  if not is_done then
    return last_words:match("^problem: (.*)") or "The installer stopped early."
  end
end

--- Builds a new environment in `folder`, in the background.
---@param on_progress fun(percent: integer, step: string)
---@param done fun(problem: string?, log: string[])
function M.build(folder, on_progress, done)
  local job = { folder = folder, on_progress = on_progress, log = {} }
  local uv = vim.fn.exepath("uv") ~= "" and vim.fn.exepath("uv") or nil
  coroutine.wrap(function()
    local problem = create_environment(job, uv) or fill_environment(job, uv)
    if problem then
      vim.fn.delete(folder, "rf")
    end
    done(problem, job.log)
  end)()
end

--- In a complete environment, the installer only moves the link and clears the versions that have become free.
function M.clear_others(folder)
  coroutine.wrap(fill_environment)({ folder = folder, log = {} })
end

return M
