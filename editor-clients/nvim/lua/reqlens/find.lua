--- Lists code in the quickfix window.
local labels = require("reqlens.labels")
local server = require("reqlens.server")

local M = {}

local MOST_PADDING = 50

local function fill_quickfix(client, title, rows, describe)
  local width = 0
  local items = vim.tbl_map(function(row)
    -- One at a time, since a whole list would come back sorted by file.
    local item = vim.lsp.util.locations_to_items({ row }, client.offset_encoding)[1]
    -- A name in the place of the path, which in Java would fill the window.
    item.module = row.label and labels.code(row, rows) or vim.fs.basename(item.filename)
    item.text, item.end_lnum, item.end_col = describe(row), nil, nil
    width = math.min(math.max(width, #item.module), MOST_PADDING)
    return item
  end, rows)
  for _, item in ipairs(items) do
    item.module = item.module .. (" "):rep(width - vim.fn.strdisplaywidth(item.module))
  end
  vim.fn.setqflist({}, " ", { title = labels.plain(title, 70), items = items })
  vim.cmd("botright copen " .. math.min(#items, 10))
  vim.opt_local.wrap = false
end

function M.places_in(files)
  return vim.iter(files):fold({}, function(places, file)
    return vim.list_extend(places, file.places)
  end)
end

--- Returns the id of the one that the user picks.
function M.pick_requirement(requirements, prompt)
  local chosen = server.await(vim.ui.select, requirements, {
    prompt = prompt,
    kind = "reqlens.requirement",
    format_item = function(each)
      return labels.requirement(each.id, each)
    end,
  })
  return chosen and chosen.id
end

function M.choose_requirement(client, prompt)
  local requirements = server.run(client, "listRequirements", { linksOf = {} })
  if #requirements == 0 then
    return server.tell("no requirements found. See :help reqlens-settings")
  end
  return M.pick_requirement(requirements, prompt)
end

--- Takes an id or any text. With neither, it asks for a requirement.
function M.code(client, query)
  query = query ~= "" and query or M.choose_requirement(client, "Find code for:")
  local links = query and server.run(client, "findCode", { query = query, limit = 10 })
  if not links then
    return
  elseif #links == 0 then
    return server.tell("no requirement or code matches")
  end
  fill_quickfix(client, "Code for " .. query, links, function(link)
    return labels.plain(link.detail)
  end)
  if links[1].status == "candidate" then
    server.tell("nothing matched well; these are the nearest")
  else
    vim.cmd("silent cfirst")
  end
  if server.statuses[client.id].state == "searchable" then
    server.tell("still indexing, so these match by keywords only")
  end
end

function M.untraced(client)
  local rows = server.run(client, "listUntraced")
  if #rows == 0 then
    return server.tell("no untraced code")
  end
  fill_quickfix(client, "Untraced code", rows, function(row)
    return labels.plain(row.message)
  end)
end

return M
