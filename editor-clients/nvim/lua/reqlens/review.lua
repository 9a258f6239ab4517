--- Walks through the links that wait for a decision: the code above, the question below.
local decisions = require("reqlens.decisions")
local labels = require("reqlens.labels")
local server = require("reqlens.server")

local M = {}

local KEYS = "y confirm   n reject   s skip   b back   u undo   q quit"
local HEIGHT = 8

local Review = {}
Review.__index = Review

function Review:show(position)
  if not vim.api.nvim_win_is_valid(self.panel) then
    return
  elseif position > #self.rows then
    vim.api.nvim_win_close(self.panel, true)
    return server.tell("the review is finished")
  end
  self.position = math.max(position, 1)
  local row = self.rows[self.position]
  local name = row.requirement == "" and "Exemption" or labels.requirement(row.requirement, row)
  local lines = {
    name .. " → " .. labels.plain(row.label),
    row.decided and row.decided .. "ed just now" or labels.verdict(row),
    "",
    labels.plain(row.text),
  }
  vim.bo[self.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, lines)
  vim.bo[self.buffer].modifiable = false
  vim.wo[self.panel][0].winbar = ("Review %d of %d%%=%s"):format(self.position, #self.rows, KEYS)
  self:show_code(row)
end

function Review:show_code(row)
  -- The file of a broken link may be gone.
  if vim.api.nvim_win_is_valid(self.window) and vim.uv.fs_stat(vim.uri_to_fname(row.uri)) then
    vim.api.nvim_set_current_win(self.window)
    vim.lsp.util.show_document(row, self.client.offset_encoding, { focus = true })
    vim.fn.winrestview({ topline = math.max(row.range.start.line - 3, 1) })
    vim.api.nvim_set_current_win(self.panel)
  end
end

function Review:decide(verb)
  local row = self.rows[self.position]
  if decisions.decide(self.client, row, verb) then
    row.decided = verb
    table.insert(self.decided, self.position)
    self:show(self.position + 1)
  end
end

function Review:undo()
  local position = self.decided[#self.decided]
  local row = self.rows[position]
  if not row or not row.undoable then
    return server.tell("only a decision on a suggestion can be undone here")
  elseif decisions.decide(self.client, row, "undo") then
    row.decided = nil
    table.remove(self.decided)
    self:show(position)
  end
end

--- Keys that are pressed during a decision are dropped: they were not meant for an unseen link.
function Review:map(key, action)
  vim.keymap.set("n", key, function()
    if not self.is_busy then
      self.is_busy = true
      server.in_background(function()
        local succeeded, failure = pcall(action)
        self.is_busy = false
        if not succeeded then
          error(failure, 0)
        end
      end)
    end
  end, { buffer = self.buffer, nowait = true })
end

local function open_panel(buffer)
  vim.bo[buffer].bufhidden = "wipe"
  local panel = vim.api.nvim_open_win(buffer, true, { split = "below", height = HEIGHT })
  local options = vim.wo[panel][0]
  options.wrap, options.linebreak, options.number, options.relativenumber = true, true, false, false
  options.signcolumn, options.fillchars, options.statusline = "no", "eob: ", "reqlens"
  vim.bo[buffer].filetype = "reqlens-review"
  vim.fn.matchadd("Title", [[\%1l.*]])
  vim.fn.matchadd("Comment", [[\%2l.*]])
  return panel
end

function M.start(client)
  local rows = server.run(client, "listReview")
  if #rows == 0 then
    return server.tell("no links wait for review")
  end
  vim.cmd.cclose()
  local review = setmetatable({ client = client, rows = rows, decided = {} }, Review)
  review.window, review.buffer =
    vim.api.nvim_get_current_win(), vim.api.nvim_create_buf(false, true)
  review.panel = open_panel(review.buffer)
  for key, verb in pairs({ y = "confirm", n = "reject" }) do
    review:map(key, function()
      review:decide(verb)
    end)
  end
  for key, step in pairs({ s = 1, b = -1 }) do
    review:map(key, function()
      review:show(review.position + step)
    end)
  end
  review:map("u", function()
    review:undo()
  end)
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = review.buffer, nowait = true })
  review:show(1)
end

return M
