--- Asks for what a decision still needs: a save, a requirement, a reason.
local find = require("reqlens.find")
local labels = require("reqlens.labels")
local server = require("reqlens.server")

local M = {}

local OWN_REASON = "Another reason…"

local function save_first(client, subject)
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
  return save_first(client, subject) and server.run(client, verb, subject)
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
    reason = server.await(vim.ui.input, { prompt = "Reason: " })
  end
  if reason and vim.trim(reason) ~= "" then
    M.decide(client, vim.tbl_extend("force", subject, { reason = reason }), "exempt")
  end
end

return M
