--- Finding the `dowse` command, and building it from this checkout.
local options = require("dowse.options")
local text = require("dowse.text")

local M = {}

local IS_WINDOWS = vim.fn.has("win32") == 1
local PYTHONS = { "python3", "python3.13", "python3.12", "python3.11", "python" }
local THIS_FILE = vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2))

local is_installing = false

local function state_folder()
  return vim.fs.joinpath(vim.fn.stdpath("data"), "dowse")
end

local function in_environment(program)
  return vim.fs.joinpath(state_folder(), "venv", IS_WINDOWS and "Scripts" or "bin", program)
end

local function found(program)
  local path = vim.fn.exepath(program)
  return path ~= "" and path or nil
end

--- Looks at the `path` option, then PATH, then what `:Dowse install` built.
---@return string? path
---@return string? problem
function M.find()
  local chosen = options.get().path
  if chosen then
    return found(vim.fs.normalize(chosen)), ("The `path` option names no executable: %s"):format(chosen)
  end
  if is_installing then
    return found("dowse"), "It is still being installed."
  end
  return found("dowse") or found(in_environment("dowse")), "The `dowse` command is missing. Run :Dowse install"
end

local function recent_python()
  return vim.iter(PYTHONS):map(found):find(function(python)
    local check = { python, "-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))" }
    return vim.system(check, { cwd = state_folder() }):wait(5000).code == 0
  end)
end

local function install_steps(checkout)
  -- Editable, so that updating the plugin updates the server with it. Paths are relative to the checkout.
  local packages = { "--constraint", "requirements.lock", "--editable", "." }
  local venv, python = vim.fs.joinpath(state_folder(), "venv"), in_environment(IS_WINDOWS and "python.exe" or "python")
  local uv = found("uv")
  if not vim.uv.fs_stat(vim.fs.joinpath(checkout, "pyproject.toml")) then
    return nil, "The plugin is not inside a clone of Dowse, so there is nothing to build."
  elseif uv then
    return {
      { uv, "venv", "--quiet", "--allow-existing", "--python", ">=3.11", venv },
      { uv, "pip", "install", "--quiet", "--python", python, unpack(packages) },
    }
  end
  local base = recent_python()
  if not base then
    return nil, "Install uv, or Python 3.11 or later, then run :Dowse install"
  end
  return { { base, "-m", "venv", venv }, { python, "-m", "pip", "install", "--quiet", unpack(packages) } }
end

--- `done` gets nothing on success, else the output of the step that failed.
local function run_in_turn(steps, folder, done)
  if #steps == 0 then
    return done()
  end
  local after_step = vim.schedule_wrap(function(result)
    if result.code ~= 0 or result.signal ~= 0 then
      return done(table.concat(steps[1], " ") .. "\n" .. result.stdout .. result.stderr)
    end
    run_in_turn(vim.list_slice(steps, 2), folder, done)
  end)
  local started, problem = pcall(vim.system, steps[1], { cwd = folder, text = true }, after_step)
  if not started then
    done(problem)
  end
end

function M.install(on_success)
  if is_installing then
    return text.say("It is still being installed.")
  end
  vim.fn.mkdir(state_folder(), "p")
  local checkout = vim.fn.fnamemodify(THIS_FILE, ":h:h:h:h:h")
  local steps, problem = install_steps(checkout)
  if not steps then
    return text.say(problem, vim.log.levels.ERROR)
  end
  is_installing = true
  text.say("Installing in the background, which can take a few minutes…")
  run_in_turn(steps, checkout, function(output)
    is_installing = false
    if output then
      local log = vim.fs.joinpath(state_folder(), "install.log")
      vim.fn.writefile(vim.split(output, "\n"), log)
      return text.say("Installing failed. See " .. log, vim.log.levels.ERROR)
    end
    text.say("Installed.")
    on_success()
  end)
end

return M
