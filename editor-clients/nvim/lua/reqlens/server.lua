--- Finds the client to talk to, and turns callbacks into plain calls.
local labels = require("reqlens.labels")
local project = require("reqlens.project")

local M = {}

local START_TIMEOUT_MS = 30000
local SEE_ALL = " :checkhealth reqlens"

--- The last `reqlens/status` of each client, by its id.
M.statuses = {}

--- The messages that were too long to show whole, for `:checkhealth`.
M.long_messages = {}

--- One line, since Neovim stops for Enter after more.
function M.tell(message, level)
  local line, room = labels.plain("reqlens: " .. message), vim.v.echospace - 1
  if vim.fn.strdisplaywidth(line) > room then
    M.long_messages[message] = true
    line = labels.plain(line, math.max(room - #SEE_ALL, 20)) .. SEE_ALL
  end
  vim.cmd.redraw()
  vim.notify(line, level or vim.log.levels.INFO)
end

local function resume(thread, ...)
  local succeeded, failure = coroutine.resume(thread, ...)
  if not succeeded then
    M.tell(tostring(failure), vim.log.levels.ERROR)
  end
end

--- Runs a function that may call `await` or `run`.
function M.in_background(task, ...)
  resume(coroutine.create(task), ...)
end

--- Calls `start` with a callback after the other arguments, and returns what that is given.
function M.await(start, ...)
  local thread, arguments = coroutine.running(), { ... }
  -- Scheduled, because the built-in pickers call back before they return.
  table.insert(
    arguments,
    vim.schedule_wrap(function(...)
      resume(thread, ...)
    end)
  )
  start(unpack(arguments))
  return coroutine.yield()
end

local function params_of(name, argument)
  return { command = "reqlens." .. name, arguments = { argument or vim.empty_dict() } }
end

--- Runs a command of docs/protocol.md. Returns false if the server refused and has said why.
function M.run(client, name, argument)
  local failure, result = M.await(function(done)
    if not client:request("workspace/executeCommand", params_of(name, argument), done) then
      done({ message = "the server has stopped. See :checkhealth reqlens" })
    end
  end)
  if failure then
    error(failure.message, 0)
  end
  return result
end

--- For completion, which cannot wait in the background.
function M.run_now(client, name, argument)
  local answer = client:request_sync("workspace/executeCommand", params_of(name, argument), 2000)
  return answer and answer.result or {}
end

local function wanted_root()
  local path = vim.bo.buftype == "" and vim.api.nvim_buf_get_name(0) or ""
  return project.root(path ~= "" and path or vim.fn.getcwd())
end

--- The buffer's client, else the project's, else the only one.
---@return vim.lsp.Client?
function M.running()
  local all, root = vim.lsp.get_clients({ name = "reqlens" }), wanted_root()
  return vim.lsp.get_clients({ name = "reqlens", bufnr = 0 })[1]
    or vim.iter(all):find(function(client)
      return client.root_dir == root
    end)
    or (#all == 1 and all[1] or nil)
end

--- Starts one if need be, so that commands work before any Java file is open.
---@return vim.lsp.Client
function M.client()
  local client, root = M.running(), wanted_root()
  if not client and root then
    local config = vim.tbl_extend("force", vim.lsp.config.reqlens, { root_dir = root })
    local id = vim.lsp.start(config, { attach = false })
    client = id and vim.lsp.get_client_by_id(id)
  end
  if client then
    vim.wait(START_TIMEOUT_MS, function()
      local status = M.statuses[client.id]
      return client:is_stopped() or status and (status.state == "ready" or status.requirements > 0)
    end)
  end
  if not client or client:is_stopped() or not M.statuses[client.id] then
    error("no server runs here. Open a file of a Java project, or see :checkhealth reqlens", 0)
  end
  return client
end

return M
