--- `:Reqlens`
local decisions = require("reqlens.decisions")
local find = require("reqlens.find")
local server = require("reqlens.server")

local M = {}

local function open_report(client)
  local report = server.run(client, "report")
  if report then
    local path = vim.uri_to_fname(report.uri)
    local _, failure = vim.ui.open(path)
    server.tell((failure and "no browser opened. The report is " or "opened ") .. path)
  end
end

local VERBS = {
  find = find.code,
  untraced = find.untraced,
  review = function(client, id)
    require("reqlens.review").start(client, { requirement = id ~= "" and id or nil })
  end,
  assess = function(client, id)
    id = id ~= "" and id or find.choose_requirement(client, "Assess:")
    return id and decisions.assess(client, { requirement = id })
  end,
  accept = decisions.accept_proposals,
  report = open_report,
  rebuild = function(client)
    server.run(client, "rebuild")
  end,
}

local function verbs()
  local names = vim.tbl_keys(VERBS)
  table.sort(names)
  return names
end

local function text_in_range(call)
  local first, last, mode = vim.fn.getpos("'<"), vim.fn.getpos("'>"), vim.fn.visualmode()
  local is_selection = mode ~= "" and first[2] == call.line1 and last[2] == call.line2
  local lines = is_selection and vim.fn.getregion(first, last, { type = mode })
    or vim.fn.getline(call.line1, call.line2)
  return table.concat(lines, " ")
end

function M.run(call)
  local verb, text = call.args:match("^(%S*)%s*(.-)%s*$")
  if not VERBS[verb] then
    return server.tell("use one of " .. table.concat(verbs(), ", "), vim.log.levels.ERROR)
  end
  if text == "" and call.range > 0 then
    text = text_in_range(call)
  end
  local succeeded, client = pcall(server.client)
  if succeeded then
    server.in_background(VERBS[verb], client, text)
  else
    server.tell(client, vim.log.levels.ERROR)
  end
end

function M.complete(typed, line)
  local words, choices = vim.split(line:match("Req%a*%s+(.*)") or "", "%s+"), {}
  if #words == 1 then
    choices = verbs()
  elseif #words == 2 and vim.list_contains({ "find", "review", "assess" }, words[1]) then
    local succeeded, client = pcall(server.client)
    local listed = succeeded and server.run_now(client, "listRequirements", { linksOf = {} })
    for _, each in ipairs(listed or {}) do
      table.insert(choices, each.id)
    end
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice:lower(), typed:lower())
  end, choices)
end

return M
