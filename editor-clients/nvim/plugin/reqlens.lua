if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("reqlens needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Reqlens", function(call)
  require("reqlens.command").run(call)
end, {
  desc = "Trace requirements to code",
  nargs = "+",
  range = true,
  complete = function(typed, line)
    return require("reqlens.command").complete(typed, line)
  end,
})

-- Not `on_attach`, which a user's own would replace.
vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("reqlens", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "reqlens" then
      require("reqlens.lenses").on_attach(client, event.buf)
    end
  end,
})
