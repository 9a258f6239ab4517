local decisions = require("reqlens.decisions")
local find = require("reqlens.find")
local project = require("reqlens.project")
local server = require("reqlens.server")

--- Puts a function of ours in the place of a lens's or a code action's command.
local function replaced_by(handler, ...)
  local more = { ... }
  return function(command, context)
    local client = vim.lsp.get_client_by_id(context.client_id)
    server.in_background(handler, client, command.arguments[1], unpack(more))
  end
end

---@type vim.lsp.Config
return {
  cmd = { "reqlens", "serve" },
  filetypes = project.filetypes,
  root_dir = function(buffer, start)
    local root = project.root_to_serve(buffer)
    if root then
      start(root)
    end
  end,
  -- jdtls counts columns in UTF-16, and Neovim warns when one buffer's clients differ.
  capabilities = { general = { positionEncodings = { "utf-16" } } },
  handlers = {
    ["window/showMessage"] = function(_, params)
      local level = ({ vim.log.levels.ERROR, vim.log.levels.WARN })[params.type]
      server.tell(params.message:gsub("^reqlens: ", ""), level)
    end,
    ["reqlens/status"] = function(_, status, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      if not client then
        return
      elseif not server.statuses[client.id] then
        project.attach_open_buffers(client)
      end
      server.statuses[client.id] = status
      require("reqlens.lenses").on_status(client, status)
      vim.api.nvim_exec_autocmds("User", { pattern = "ReqlensStatus", data = status })
    end,
  },
  commands = {
    ["reqlens.confirm"] = replaced_by(decisions.decide, "confirm"),
    ["reqlens.reject"] = replaced_by(decisions.decide, "reject"),
    ["reqlens.undo"] = replaced_by(decisions.decide, "undo"),
    ["reqlens.link"] = replaced_by(decisions.link),
    ["reqlens.exempt"] = replaced_by(decisions.exempt),
    ["reqlens.assess"] = replaced_by(decisions.assess),
    ["reqlens.showChanges"] = replaced_by(require("reqlens.changes").open),
    ["reqlens.showReview"] = replaced_by(require("reqlens.review").start),
    ["reqlens.showCode"] = replaced_by(function(client, chosen)
      find.code(client, chosen.requirements[1])
    end),
  },
}
