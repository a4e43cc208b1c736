--- Attaches to a Neovim as its user interface, and prints the screen as JSON: rows of cells, each with its style.
--- Run it as `nvim -l screen.lua ADDRESS COLUMNS LINES`. It takes its picture when a line comes on stdin.
local address, columns, lines = arg[1], tonumber(arg[2]), tonumber(arg[3])
local grid, styles, colours, is_finished = {}, {}, {}, false
local draw = {}

function draw.default_colors_set(foreground, background)
  colours = { foreground = foreground, background = background }
end

function draw.hl_attr_define(id, style)
  styles[id] = style
end

function draw.grid_clear()
  for row = 1, lines do
    grid[row] = {}
    for column = 1, columns do
      grid[row][column] = { " ", 0 }
    end
  end
end

function draw.grid_line(_, row, column, cells)
  local style
  for _, cell in ipairs(cells) do
    style = cell[2] or style
    for _ = 1, cell[3] or 1 do
      column = column + 1
      grid[row + 1][column] = { cell[1], style }
    end
  end
end

function draw.grid_scroll(_, top, bottom, left, right, distance)
  local before = vim.deepcopy(grid)
  for row = math.max(top, top - distance) + 1, math.min(bottom, bottom - distance) do
    for column = left + 1, right do
      grid[row][column] = before[row + distance][column]
    end
  end
end

local function on_message(message)
  for _, event in ipairs(message[2] == "redraw" and message[3] or {}) do
    for call = 2, draw[event[1]] and #event or 0 do
      draw[event[1]](unpack(event[call]))
    end
  end
end

local socket, unpacker = vim.uv.new_pipe(), vim.mpack.Unpacker()
draw.grid_clear()
socket:connect(address, function()
  socket:write(vim.mpack.encode({ 2, "nvim_ui_attach", { columns, lines, { ext_linegrid = true } } }))
  socket:read_start(function(_, data)
    local position = 1
    while data and position <= #data do
      local message
      message, position = unpacker(data, position)
      on_message(message or {})
    end
  end)
end)

local input = vim.uv.new_pipe()
input:open(0)
input:read_start(function()
  is_finished = true
end)
vim.wait(10 * 60 * 1000, function()
  return is_finished
end)

for _, row in ipairs(grid) do
  for _, cell in ipairs(row) do
    cell[2] = vim.tbl_extend("force", colours, styles[cell[2]] or {})
  end
end
io.write(vim.json.encode(grid))
