--- What changed under a suspect link or verdict.
local server = require("reqlens.server")

local M = {}

local function scratch(text, filetype)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(vim.trim(text), "\n"))
  local options = vim.bo[buffer]
  -- Not 'filetype', for which other servers would start.
  options.bufhidden, options.modifiable, options.syntax = "wipe", false, filetype
  return buffer
end

--- The confirmed text and today's. All changes are in one diff, so that none is overlooked.
local function texts(client, subject)
  local before, after, syntax = "", "", "java"
  for _, each in ipairs(server.run(client, "listChanges", subject) or {}) do
    local known = type(each.before) == "string" and each.before or "// " .. each.message
    before = ("%s// %s\n%s\n\n"):format(before, each.label, known)
    after = ("%s// %s\n%s\n\n"):format(after, each.label, each.after)
    syntax = each.kind == "code" and syntax or ""
  end
  return before, after, syntax
end

--- Side by side, in a tab of its own.
function M.open(client, subject)
  local before, after, syntax = texts(client, subject)
  if before == "" then
    return server.tell("nothing has changed since it was confirmed")
  end
  for _, side in ipairs({
    { "tab", "Confirmed", before },
    { "rightbelow vertical", "Today (q closes)", after },
  }) do
    local place, title, text = unpack(side)
    vim.cmd(("%s sbuffer %d | diffthis"):format(place, scratch(text, syntax)))
    vim.opt_local.wrap, vim.opt_local.foldenable, vim.opt_local.winbar = true, false, title
    vim.keymap.set("n", "q", "<Cmd>tabclose<CR>g<Tab>", { buffer = true, nowait = true })
  end
end

--- A buffer with both sides, for where there is only one window.
function M.unified(client, subject)
  local before, after = texts(client, subject)
  local diff = (vim.text.diff or vim.diff)(before, after, { ctxlen = 5 })
  return scratch("--- confirmed\n+++ today\n" .. diff, "diff")
end

return M
