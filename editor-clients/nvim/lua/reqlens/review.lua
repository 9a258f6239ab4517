--- Review, one requirement at a time. Ticks stay here until it is marked done.
local changes = require("reqlens.changes")
local decisions = require("reqlens.decisions")
local find = require("reqlens.find")
local labels = require("reqlens.labels")
local server = require("reqlens.server")

local M = {}

local DOUBLE_PRESS_MS = 500
local MORE_PLACES = 9

local Review = {}
Review.__index = Review

--- The argument of a command about this screen.
function Review:about(more)
  local screen = self.screen or {}
  local own = { root = screen.root, requirement = screen.requirement, step = screen.step }
  return vim.tbl_extend("force", own, more or {})
end

function Review:run(name, more)
  local result = server.run(self.client, name, self:about(more))
  self.message = result and result.message or self.message
  return result
end

--- `found` come first. Of earlier searches, only what was marked is left.
function Review:list(found)
  local marked = vim.tbl_filter(function(place)
    return self.marks[place.key]
  end, self.places)
  local own, listed = find.places_in(self.screen and self.screen.files or {}), {}
  self.places = {}
  for _, group in ipairs({ found, own, marked }) do
    for _, place in ipairs(group) do
      if not listed[place.key] then
        listed[place.key] = true
        table.insert(self.places, place)
      end
    end
  end
  self:show(not (self.screen and self.screen.hasChanges) and self.places[1] or found[1])
end

function Review:load(wanted)
  self.screen = server.run(self.client, "reviewScreen", wanted)
  self.progress = (self.screen or server.run(self.client, "reviewQueue")).progress
  if not wanted.most then
    self.marks, self.note, self.places = {}, "", {}
  end
  self.previewed = nil
  self:list({})
end

function Review:show(place)
  if self.panel:is_open() then
    self.panel:draw(self)
    self.panel:go_to(place)
    self:preview()
  end
end

--- The code under the cursor or, where that has changed, the diff.
function Review:preview()
  local subject = self.panel:current() or self.screen
  if not subject or subject == self.previewed or not vim.api.nvim_win_is_valid(self.window) then
    return
  end
  self.previewed = subject
  if subject.hasChanges then
    local diff = changes.unified(self.client, subject)
    if subject == self.previewed then
      vim.api.nvim_win_set_buf(self.window, diff)
    end
  elseif subject.key and vim.uv.fs_stat(vim.uri_to_fname(subject.uri)) then
    vim.api.nvim_win_call(self.window, function()
      vim.lsp.util.show_document(subject, self.client.offset_encoding, { focus = true })
      vim.fn.winrestview({ topline = math.max(subject.range.start.line - 1, 1) })
    end)
  end
end

function Review:toggle(place, mark)
  if place and place[mark == "ticked" and "canTick" or "canDrop"] then
    self.marks[place.key] = self.marks[place.key] ~= mark and mark or nil
  end
  self:show(place)
end

function Review:skip()
  self:load({ root = self.screen.root, after = self.screen.requirement })
end

function Review:done(verdict, then_tests)
  -- A second Enter would dismiss the next requirement's places unseen.
  if not (verdict or next(self.marks)) and vim.uv.now() - self.last_done < DOUBLE_PRESS_MS then
    return
  end
  self.last_done = vim.uv.now()
  local answer = { seen = self.screen.seen, note = self.note, ticked = {}, dropped = {} }
  for _, place in ipairs(self.places) do
    local mark = self.marks[place.key]
    if mark == "ticked" and not decisions.save_first(self.client, place) then
      return
    end
    table.insert(answer[mark] or {}, place.key)
  end
  if not self:run("reviewDone", vim.tbl_extend("force", answer, verdict or {})) then
    self.message = "Nothing was recorded. This is how it stands now."
    return self:load(self:about())
  end
  self.answered[vim.inspect(self:about())] = { self.marks, self.note, self.places }
  if then_tests then
    self:load(self:about({ step = "tests" }))
  else
    self:skip()
  end
end

local KEYS = { s = Review.skip, ["<CR>"] = Review.done }

for number = 1, 9 do
  KEYS[tostring(number)] = function(review)
    review:toggle(review.places[number], "ticked")
  end
end

for key, mark in pairs({ ["<Space>"] = "ticked", x = "dropped" }) do
  KEYS[key] = function(review)
    review:toggle(review.panel:current(), mark)
  end
end

KEYS["/"] = function(review)
  local query = decisions.ask("Words, Type#method or path:line: ")
  if query then
    review:list(decisions.search(review.client, review:about({ query = query })))
  end
end

KEYS["?"] = function(review)
  vim.api.nvim_win_call(review.panel.window, function()
    vim.cmd("normal! G")
  end)
end

function KEYS.t(review)
  review:done(nil, review.screen.step == "code")
end

function KEYS.v(review)
  local verdict = decisions.ask_verdict(review.screen.verdicts)
  if verdict then
    review:done(verdict)
  end
end

function KEYS.n(review)
  review.note = decisions.ask("A note on the places that you tick: ", review.note) or ""
  review:show(review.panel:current())
end

function KEYS.m(review)
  review:load(review:about({ most = math.max(#review.places, MORE_PLACES) + MORE_PLACES }))
end

function KEYS.a(review)
  review:run("acceptProposals")
  review:load(review:about())
end

function KEYS.d(review)
  changes.open(review.client, review.panel:current() or review:about())
end

function KEYS.r(review)
  local place = review.panel:current()
  if place and place.canMove and decisions.move(review.client, place) then
    review:load(review:about())
  end
end

function KEYS.l(review)
  local chosen = server.await(vim.ui.select, server.run(review.client, "reviewQueue").items, {
    prompt = "Go to:",
    format_item = function(each)
      return labels.plain(each.label .. " · " .. each.detail, 100)
    end,
  })
  if chosen then
    review:load(chosen)
  end
end

function KEYS.u(review)
  local undone = review:run("undoLast")
  if undone then
    review:load(undone)
    -- One slip must not cost the whole answer.
    local id = vim.inspect(review:about())
    if review.answered[id] then
      review.marks, review.note, review.places = unpack(review.answered[id])
      review.answered[id] = nil
      review:list({})
    end
  end
end

--- Keys that are pressed while the server works are dropped: they were not meant for what comes.
function Review:press(key)
  if not self.is_busy and (self.screen or key == "u") then
    self.is_busy = true
    server.in_background(function()
      local succeeded, failure = pcall(KEYS[key], self)
      self.is_busy = false
      if not succeeded then
        error(failure, 0)
      end
    end)
  end
end

local open_review

--- `wanted` may name a requirement.
function M.start(client, wanted)
  if open_review and open_review.panel:is_open() then
    vim.api.nvim_win_close(open_review.panel.window, true)
  end
  vim.cmd.cclose()
  local review = setmetatable({ client = client, message = "", last_done = 0 }, Review)
  review.answered = {}
  open_review, review.window = review, vim.api.nvim_get_current_win()
  review.panel = require("reqlens.panel").open()
  local options = { buffer = review.panel.buffer, nowait = true }
  for key in pairs(KEYS) do
    vim.keymap.set("n", key, function()
      review:press(key)
    end, options)
  end
  vim.keymap.set("n", "q", "<Cmd>close<CR>", options)
  vim.api.nvim_create_autocmd("CursorMoved", {
    buffer = review.panel.buffer,
    nested = true,
    callback = function()
      server.in_background(review.preview, review)
    end,
  })
  review:load(wanted)
end

return M
