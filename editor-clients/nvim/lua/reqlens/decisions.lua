--- Asks for what a decision still needs: a save, a requirement, a reason.
local find = require("reqlens.find")
local labels = require("reqlens.labels")
local server = require("reqlens.server")

local M = {}

local OWN_REASON = "Another reason…"

--- Returns nil for no text.
function M.ask(prompt, default)
  local text = vim.trim(server.await(vim.ui.input, { prompt = prompt, default = default }) or "")
  return text ~= "" and text or nil
end

local function pick(items, prompt)
  return server.await(vim.ui.select, items, {
    prompt = prompt,
    format_item = function(each)
      return labels.plain(each.label, 100)
    end,
  })
end

--- Returns whether the files behind the link are saved now.
function M.save_first(client, subject)
  for _, uri in ipairs(server.run(client, "listUnsaved", subject) or {}) do
    local name = labels.plain(vim.fs.basename(vim.uri_to_fname(uri)))
    local prompt = ("A decision is about the saved text. Save %s first?"):format(name)
    if server.await(vim.ui.select, { "Save", "Cancel" }, { prompt = prompt }) ~= "Save" then
      return false
    end
    vim.api.nvim_buf_call(vim.uri_to_bufnr(uri), function()
      vim.cmd("silent update")
    end)
  end
  return true
end

--- Returns whether the ledger was written.
function M.decide(client, subject, verb)
  return M.save_first(client, subject) and server.run(client, verb, subject)
end

function M.link(client, subject)
  local nearest = server.run(client, "listNearest", subject)
  local id = nearest and find.pick_requirement(nearest, "Link to (likeliest first):")
  if id then
    M.decide(client, vim.tbl_extend("force", subject, { requirement = id }), "confirm")
  end
end

function M.exempt(client, subject)
  local reasons = vim.list_extend(server.run(client, "listReasons") or {}, { OWN_REASON })
  local reason = server.await(vim.ui.select, reasons, {
    prompt = "Why does this code need no requirement?",
    format_item = function(each)
      return labels.plain(each, 70)
    end,
  })
  if reason == OWN_REASON then
    reason = M.ask("Reason: ")
  end
  if reason then
    M.decide(client, vim.tbl_extend("force", subject, { reason = reason }), "exempt")
  end
end

--- Returns a verdict with its reason, or nil.
function M.ask_verdict(verdicts)
  local chosen = pick(verdicts, "Verdict:")
  local reason = chosen and (chosen.verdict == "none" and "" or M.ask("Why? ", chosen.reason))
  return reason and { verdict = chosen.verdict, reason = reason }
end

function M.assess(client, about)
  local verdicts = server.run(client, "listVerdicts", about)
  local verdict = verdicts and M.ask_verdict(verdicts)
  if verdict then
    server.run(client, "assess", vim.tbl_extend("force", about, verdict))
  end
end

--- Returns whether the broken link was moved.
function M.move(client, broken)
  local query = M.ask("Move to (words, Type#method or path:line): ")
  local step = broken.test and "tests" or "code"
  local wanted = vim.tbl_extend("force", broken, { step = step, query = query })
  local places = query and M.search(client, wanted)
  local to = places and #places > 0 and pick(places, "Move to:")
  return to
    and M.save_first(client, to)
    and server.run(client, "move", vim.tbl_extend("force", broken, { to = to }))
end

function M.search(client, wanted)
  local places = find.places_in(server.run(client, "reviewSearch", wanted) or {})
  if #places == 0 then
    server.tell("no code matches")
  end
  return places
end

function M.accept_proposals(client)
  local count = server.run(client, "reviewQueue").proposals
  local prompt = ("Accept all proposals (%d) as your own decisions?"):format(count)
  if count == 0 then
    server.tell("no proposals wait")
  elseif server.await(vim.ui.select, { "Accept", "Cancel" }, { prompt = prompt }) == "Accept" then
    local accepted = server.run(client, "acceptProposals")
    return accepted and server.tell(accepted.message)
  end
end

return M
