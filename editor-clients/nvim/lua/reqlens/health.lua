--- `:checkhealth reqlens`
local server = require("reqlens.server")

local M = {}

local function check_program(command)
  local remedy = {
    "Install it from your clone of its sources: pipx install /path/to/clone",
    "Or name it: vim.lsp.config('reqlens', { cmd = { '/path/to/bin/reqlens', 'serve' } })",
  }
  if type(command) ~= "table" then
    return vim.health.info("The server is started by a function of yours")
  elseif vim.fn.executable(command[1]) == 0 then
    return vim.health.error(("`%s` was not found"):format(command[1]), remedy)
  end
  local result = vim.system({ command[1], "--version" }, { text = true }):wait(30000)
  if result.code == 0 then
    vim.health.ok(("%s at %s"):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(("`%s` does not run: %s"):format(command[1], result.stderr), remedy)
  end
end

local function check_client(client)
  local status = server.statuses[client.id]
  if not status or status.state ~= "ready" then
    vim.health.info(("%s: indexing"):format(client.root_dir))
  elseif status.requirements == 0 then
    local remedy = 'Name them in reqlens.toml there: requirements = "path/to/file"'
    vim.health.warn(("%s: no requirements found"):format(client.root_dir), remedy)
  else
    local summary = "%s: %d requirements, %d methods, %d untraced"
    vim.health.ok(
      summary:format(client.root_dir, status.requirements, status.methods, status.untraced)
    )
  end
end

function M.check()
  vim.health.start("Server")
  check_program(vim.lsp.config.reqlens.cmd)
  -- The first 0.11 releases cannot tell.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("reqlens") then
    vim.health.warn("It is not enabled", 'Add vim.lsp.enable("reqlens") to your init.lua')
  end
  vim.health.info("It logs to " .. vim.lsp.log.get_filename())

  vim.health.start("Projects")
  local clients = vim.lsp.get_clients({ name = "reqlens" })
  vim.iter(clients):each(check_client)
  if #clients == 0 then
    vim.health.info("None is open. The server starts with the first Java file")
  end

  if next(server.long_messages) then
    vim.health.start("Messages that were cut short")
    vim.tbl_map(vim.health.info, vim.tbl_keys(server.long_messages))
  end
end

return M
