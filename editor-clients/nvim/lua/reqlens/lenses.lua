--- Keeps lenses on the screen and up to date.
local M = {}

local codelens = vim.lsp.codelens

local function titles(lenses)
  local found = vim.tbl_map(function(each)
    return (each.lens or each).command.title
  end, lenses)
  table.sort(found)
  return found
end

--- Neovim 0.12 ignores the server's call to refresh a buffer that has ever been edited.
local function redraw_if_stale(_, lenses, context)
  local buffer = { bufnr = context.bufnr }
  if not (lenses and vim.api.nvim_buf_is_loaded(context.bufnr) and codelens.is_enabled(buffer)) then
    return
  end
  local shown = codelens.get({ bufnr = context.bufnr, client_id = context.client_id })
  if not vim.deep_equal(titles(shown), titles(lenses)) then
    codelens.enable(false, buffer)
    codelens.enable(true, buffer)
  end
end

--- Unlike `codelens.refresh` it leaves other servers alone, and drops no call while one is open.
local function refresh(client, buffer)
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  local handler = codelens.enable and redraw_if_stale or codelens.on_codelens
  client:request("textDocument/codeLens", params, handler, buffer)
end

function M.on_attach(client, buffer)
  if vim.g.reqlens_lenses == false then
    return
  elseif codelens.enable then
    codelens.enable(true, { bufnr = buffer })
  else
    refresh(client, buffer)
  end
end

function M.on_status(client, status)
  -- While the user types, 0.12 asks by itself.
  local is_needless = codelens.enable and status.state == "indexing"
  if vim.g.reqlens_lenses ~= false and not is_needless then
    for buffer in pairs(client.attached_buffers) do
      refresh(client, buffer)
    end
  end
end

return M
