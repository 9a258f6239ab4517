--- The review's window: one requirement, and its places by file.
local labels = require("reqlens.labels")

local M = {}

local WIDE_SCREEN = 140
local CODE_LINES = 4
local BOXES = { ticked = "[x]", dropped = "[-]" }
local KEYS = "1-9 tick · x drop · Enter done · t then tests · / search · v verdict · n note · "
  .. "m more · s skip · l list · u undo · q quit"

local namespace = vim.api.nvim_create_namespace("reqlens-review")

local Panel = {}
Panel.__index = Panel

function M.open()
  local buffer, is_wide = vim.api.nvim_create_buf(false, true), vim.o.columns >= WIDE_SCREEN
  vim.bo[buffer].bufhidden = "wipe"
  local window = vim.api.nvim_open_win(buffer, true, { split = is_wide and "right" or "below" })
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.number, options.relativenumber = true, true, false, false
  options.signcolumn, options.fillchars, options.cursorline = "no", "eob: ", true
  -- The full list is below the places, and may be out of sight.
  options.statusline =
    "1-9 tick · Enter done · t tests · / search · v verdict · ? all keys%<%=%P"
  vim.bo[buffer].filetype = "reqlens-review"
  return setmetatable({ buffer = buffer, window = window, is_wide = is_wide, by_line = {} }, Panel)
end

function Panel:is_open()
  return vim.api.nvim_win_is_valid(self.window) and vim.api.nvim_buf_is_valid(self.buffer)
end

--- The place under the cursor.
function Panel:current()
  return self.by_line[vim.api.nvim_win_get_cursor(self.window)[1]]
end

--- Without a place, to the top.
function Panel:go_to(place)
  vim.api.nvim_win_set_cursor(self.window, { place and self.line_of[place.key] or 1, 0 })
end

local function name_line(place, label, number, mark, width)
  local box = BOXES[mark] or (place.ticked and "[✓]" or "[ ]")
  local intent = ({ ticked = place.tickLabel, dropped = place.dropLabel })[mark]
  local more = (place.hasChanges and " · d diff" or "") .. (place.canMove and " · r move" or "")
  local name = ("%s %s %s"):format(number < 10 and number or " ", box, label)
  -- The ranker's reasons may be cut short. What a person or an agent said may not.
  local is_guess = place.status == "suggested" or place.status == "candidate"
  local room = is_guess and width - vim.fn.strdisplaywidth(name) - 3 or nil
  if room and room < 8 then
    return name, ""
  end
  return name, "  " .. labels.plain(intent or place.detail .. more, room)
end

--- `review` has the screen, its places, the marks, the note and the last message.
function Panel:draw(review)
  local screen, lines, colours = review.screen, {}, {}
  local width = vim.api.nvim_win_get_width(self.window)
  self.by_line, self.line_of = {}, {}
  local function add(text, colour, place, column)
    table.insert(lines, text)
    self.by_line[#lines] = place
    colours[#colours + 1] = colour and { colour, { #lines - 1, column or 0 }, { #lines - 1, -1 } }
  end
  add(screen and labels.plain(screen.heading) or "Nothing waits for review", "Title")
  for line in (screen and screen.text or ""):gmatch("[^\n]+") do
    add(labels.plain(line))
  end
  for _, notice in ipairs(screen and screen.notices or {}) do
    add(labels.plain(notice), "WarningMsg")
  end
  if screen and screen.step == "tests" then
    add("Which tests verify it?", "Question")
  end
  for number, place in ipairs(review.places) do
    if self.is_wide and (number == 1 or place.path ~= review.places[number - 1].path) then
      add(labels.plain(vim.fs.basename(place.path)), "Directory", place)
    end
    local label = labels.code(place, review.places)
    local name, detail = name_line(place, label, number, review.marks[place.key], width)
    add(name .. detail, place.hasChanges and "WarningMsg" or "Comment", place, #name)
    self.line_of[place.key] = #lines
    local code = vim
      .iter(vim.split(place.code, "\n"))
      :skip(math.max(place.tellingLine - place.line - 1, 0))
      :filter(function(line)
        return line:find("%S") ~= nil
      end)
      :take(CODE_LINES)
      :totable()
    for _, line in ipairs(self.is_wide and code or {}) do
      local fitting = vim.fn.strcharpart(line, 0, width - 8)
      add("      " .. fitting, "Comment", place)
    end
  end
  local proposals = screen and screen.proposals > 0 and "a accept proposals · " or ""
  add(screen and proposals .. KEYS or "u undo · q quit", "MoreMsg")

  vim.bo[self.buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(self.buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, lines)
  vim.bo[self.buffer].modifiable = false
  for _, each in ipairs(colours) do
    vim.hl.range(self.buffer, namespace, unpack(each))
  end
  local message = review.message ~= "" and " · " .. review.message or ""
  local note = review.note ~= "" and " · Note: " .. review.note or ""
  local bar = ("%s%s%s"):format(review.progress, message, note)
  -- A bar would evaluate what a user's text has after a percent sign.
  vim.wo[self.window][0].winbar = labels.plain(bar):gsub("%%", "%%%%") .. "%<"
  if not self.is_wide then
    local needed = vim.api.nvim_win_text_height(self.window, {}).all + 1
    vim.api.nvim_win_set_height(self.window, math.min(needed, math.floor(vim.o.lines * 0.65)))
  end
end

return M
