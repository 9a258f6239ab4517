--- Which folder a buffer belongs to.
local M = {}

-- Java, and the text formats that can hold requirements.
M.filetypes =
  { "java", "markdown", "rst", "text", "csv", "tsv", "json", "jsonl", "yaml", "cucumber" }

local OURS = { "reqlens.toml", ".reqlens" }
local BUILDS = { "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "build.xml" }

local function holds(folder, names)
  return vim.iter(names):any(function(name)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
  end)
end

--- The nearest build file is often only one module's, so it comes late.
---@param path string a file or a folder
---@return string?
function M.root(path)
  local function nearest(names)
    local found = vim.fs.find(names, { path = path, upward = true })[1]
    return found and vim.fs.dirname(found)
  end
  local cwd = vim.fs.normalize(vim.fn.getcwd())
  local is_too_wide = cwd == vim.fs.normalize("~") or cwd == vim.fs.dirname(cwd)
  local working = not is_too_wide and vim.fs.relpath(cwd, path) and cwd or nil
  return nearest(OURS)
    or (working and holds(working, BUILDS) and working)
    or nearest({ ".git" })
    or nearest(BUILDS)
    or working
end

--- Buffers may be older than the server: a requirements file, or any after a crash.
function M.attach_open_buffers(client)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local is_ours = vim.api.nvim_buf_is_loaded(buffer)
      and vim.bo[buffer].buftype == ""
      and vim.list_contains(client.config.filetypes, vim.bo[buffer].filetype)
    if is_ours and M.root_to_serve(buffer) == client.root_dir then
      vim.lsp.buf_attach_client(buffer, client.id)
    end
  end
end

--- A README in a project without Java must start no server.
---@return string?
function M.root_to_serve(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  -- jdtls shows library classes under names such as jdt://.
  local root = path ~= "" and not path:find("^%a[%w+.-]+://") and M.root(path)
  if not root then
    return nil
  end
  local is_served = vim.iter(vim.lsp.get_clients({ name = "reqlens" })):any(function(client)
    return client.root_dir == root
  end)
  local is_java = vim.bo[buffer].filetype == "java" or holds(root, OURS) or holds(root, BUILDS)
  return (is_served or is_java) and root or nil
end

return M
