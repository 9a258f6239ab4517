-- A user's whole configuration, and a picker in the place of a picker plugin.
vim.opt.runtimepath:append(vim.env.PLUGIN)
vim.lsp.enable("reqlens")
vim.o.columns, vim.o.lines = 160, 70

_G.messages = {}

vim.api.nvim_create_autocmd("User", {
  pattern = "ReqlensStatus",
  callback = function(event)
    _G.status = event.data
  end,
})

function vim.notify(message)
  table.insert(_G.messages, message)
end

function vim.ui.select(items, options, answer)
  local labels = vim.tbl_map(options.format_item or tostring, items)
  _G.question = {
    labels = labels,
    answer = function(index)
      _G.question = nil
      answer(items[index], index)
    end,
  }
end

function vim.ui.input(_, answer)
  answer(_G.typed)
end

function vim.ui.open(path)
  _G.opened = path
end

function _G.screen()
  vim.cmd.redraw()
  local lines = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    lines[row] = table.concat(cells):gsub("%s+$", "")
  end
  return table.concat(lines, "\n")
end
