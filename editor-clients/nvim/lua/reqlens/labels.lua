--- How requirements and links read in lists.
local M = {}

--- One line. Control characters in a user's text would break a list or reach the terminal.
function M.plain(text, width)
  local line = vim.trim((text:gsub("[%c%s]+", " ")))
  if width and vim.fn.strdisplaywidth(line) > width then
    return vim.fn.matchstr(line, ("^.*\\%%<%dv"):format(width + 1)) .. "…"
  end
  return line
end

function M.requirement(id, wording)
  local title = wording.title ~= "" and wording.title or wording.text
  return M.plain((title == "" or title == id) and id or id .. ": " .. title, 70)
end

--- Parameters would push the rest of the line out of sight, so only overloads show theirs.
function M.code(link, among)
  local bare = link.label:gsub("%(.*", "")
  local is_overload = vim.iter(among):any(function(each)
    return each.label ~= link.label and vim.startswith(each.label, bare .. "(")
  end)
  return M.plain(is_overload and link.label or bare)
end

return M
