--- Showing repository text without letting it break a line or hide from a reader.
local M = {}

-- Controls, then zero-width, bidirectional, filler, selector and tag characters.
local INVISIBLE = {
  { 0x00, 0x1F },
  { 0x7F, 0x9F },
  { 0xAD, 0xAD },
  { 0x34F, 0x34F },
  { 0x61C, 0x61C },
  { 0x115F, 0x1160 },
  { 0x17B4, 0x17B5 },
  { 0x180B, 0x180F },
  { 0x200B, 0x200F },
  { 0x2028, 0x202E },
  { 0x2060, 0x206F },
  { 0x3164, 0x3164 },
  { 0xFE00, 0xFE0E },
  { 0xFEFF, 0xFEFF },
  { 0xFFA0, 0xFFA0 },
  { 0xFFF9, 0xFFFB },
  { 0xE0000, 0xE0FFF },
}

local function spelled_out(character)
  local code = #character == 1 and character:byte() or vim.fn.char2nr(character)
  for _, range in ipairs(INVISIBLE) do
    if range[1] <= code and code <= range[2] then
      return ("<U+%04X>"):format(code)
    end
  end
end

--- One line, with control and invisible characters spelled out, as `<U+202E>`.
function M.visible(raw)
  return (raw:gsub("[%c\194-\244][\128-\191]*", spelled_out))
end

--- Cut at the end to fit in `width` screen cells.
function M.fit(line, width)
  if vim.api.nvim_strwidth(line) <= width then
    return line
  end
  line = vim.fn.strcharpart(line, 0, width - 1)
  while line ~= "" and vim.api.nvim_strwidth(line) >= width do
    line = vim.fn.strcharpart(line, 0, vim.fn.strchars(line) - 1)
  end
  return line .. "…"
end

function M.counted(number, noun)
  return ("%d %s%s"):format(number, noun, number == 1 and "" or "s")
end

function M.say(message, level)
  vim.notify("Dowse: " .. M.visible(message), level or vim.log.levels.INFO)
end

return M
