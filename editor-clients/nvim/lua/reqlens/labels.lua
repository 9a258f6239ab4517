--- How requirements and links read in lists.
local M = {}

--- One line. Control characters in a user's text would break a list or reach the terminal.
function M.plain(text, width)
  local line = vim.trim((text:gsub("[%c%s]+", " ")))
  if width and vim.fn.strchars(line) > width then
    return vim.fn.strcharpart(line, 0, width - 1) .. "…"
  end
  return line
end

function M.requirement(id, wording)
  local title = wording.title ~= "" and wording.title or wording.text
  return M.plain((title == "" or title == id) and id or id .. ": " .. title, 70)
end

--- Such as "suggested 91%: matches renew, loan".
function M.verdict(link)
  local verdict, reasons = link.status, table.concat(link.reasons, "; ")
  if verdict == "suggested" or verdict == "candidate" then
    verdict = ("%s %.0f%%"):format(verdict, link.score * 100)
  end
  if reasons ~= "" then
    -- A confirmation explains itself: "confirmed by …".
    verdict = vim.startswith(reasons, verdict) and reasons or verdict .. ": " .. reasons
  end
  return M.plain(verdict .. (link.test and " (test)" or ""))
end

return M
