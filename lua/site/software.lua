-- The lines of a new site file that name its modules, compilers, CUDA and MPI.
local page = require "site.page"

local software = {}

---@param out Page
---@param told table<string, string>
local function write_modules(out, told)
  local names = {}
  for name in (told.modules or ""):gmatch("[^:]+") do
    if name:find("^[^%s-]%S*$") then
      names[#names + 1] = name
    else
      out:comment("Left out: the loaded module %s, whose name a site cannot hold.", name)
    end
  end
  out:set("modules", page.list(names), "those that were loaded")
  if #names == 0 then
    out:comment('No module was loaded. Jobs load those that you list: modules = { "NAME/VERSION" },')
  end
end

---@param out Page
---@param told table<string, string>
local function write_compilers(out, told)
  local fields = {}
  for _, key in ipairs({ "cc", "cxx", "mpicc" }) do
    local command = told[key] and not told[key]:find("%c") and told[key] or nil
    fields[#fields + 1], fields[#fields + 2] = key, page.unexpanded(command)
    if not command then
      out:not_found("compilers.%s. Add the module that has it.", key)
    end
  end
  for _, key in ipairs({ "fc", "mpicxx", "mpifc" }) do
    -- A wrapper for Fortran is often there without a compiler.
    if told[key] and not told[key]:find("%c") and (key ~= "mpifc" or told.fc) then
      table.move({ key, page.unexpanded(told[key]) }, 1, 2, #fields + 1, fields)
    end
  end
  out:set("compilers", fields)
  if told.sycl then
    out:comment('To build kernels with SYCL, add sycl = "%s" to the compilers.', told.sycl)
  end
end

---@param out Page
---@param told table<string, string>
---@param may_have_gpus boolean
---@param arch string? of the cards that jobs get
local function write_cuda(out, told, may_have_gpus, arch)
  local path = told.cuda_path and told.cuda_path:match("^/%C*$")
  if not may_have_gpus then
    return
  end
  out:set("cuda", { "path", page.unexpanded(path), "arch", arch or false })
  if not told.nvcc then
    out:not_found("nvcc. Add its module, or give cuda.path.")
  elseif not path then
    out:comment("cuda.path is left out: each job asks the nvcc on its PATH where its toolkit is.")
  end
  if not arch then
    out:not_found("cuda.arch, so each job asks its card.")
  end
end

---@param out Page
---@param told table<string, string>
---@param facts { may_have_gpus: boolean, arch: string? }
function software.write(out, told, facts)
  write_modules(out, told)
  write_compilers(out, told)
  write_cuda(out, told, facts.may_have_gpus, facts.arch)
end

return software
