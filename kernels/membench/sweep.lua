-- What each way of holding and moving an array costs. `membench --help` explains the parameters.

---@param site table
---@return string
local function default_backend(site)
  return site.compilers.sycl and "sycl" or site.gpus > 0 and "cuda" or "cpu"
end

-- Managed memory runs only when asked for: --set model=managed
local default_models = {
  cpu = { "pageable" },
  cuda = { "pageable", "pinned", "staged", "mapped" },
  sycl = { "pageable", "pinned", "mapped", "buffer" },
}

-- Left out of a sweep over several back ends. A misspelt model is not here, so the program refuses it.
local lacks = {
  cpu = { pinned = true, staged = true, mapped = true, managed = true, shared = true, buffer = true },
  cuda = { host = true, buffer = true },
  sycl = { host = true, staged = true },
}

--- An array far larger than the caches, where three fit on the device and six on the host with room to spare.
---@param site table
---@return integer
local function large_array(site)
  local bytes = size("2GiB")
  if site.gpus == 0 and (site.cores or 1) < 32 then bytes = size("256MiB") end
  local limit = (site.memory or math.huge) / 8
  if site.gpus > 0 then limit = math.min(limit, (site.gpu_memory or size("2GiB")) / 4) end
  while bytes > limit do bytes = bytes // 2 end
  return bytes
end

--- The host memory to ask for. Points up to the default size ask alike, so that they share a job.
---@param p table
---@param site table
---@return integer
local function host_bytes(p, site)
  for _, name in ipairs({ "bytes", "items", "per_item" }) do
    if type(p[name]) ~= "number" then error(("%s: expected a number, found %q"):format(name, p[name]), 0) end
  end
  local triad = p.kernel == "triad"
  local bytes = p.bytes > 0 and p.bytes or p.items * p.per_item * (triad and 8 or 4)
  local copied_to_gpu = p.backend == "cuda" and (p.model == "pageable" or p.model == "pinned" or p.model == "staged")
  local arrays = (triad and 3 or 1) * ((p.model == "host" or copied_to_gpu) and 1 or 2)
  local for_compiler_and_runtime = math.min(size("1GiB"), site.memory // 4)
  return math.max(arrays * bytes, 6 * large_array(site)) + for_compiler_and_runtime
end

return {
  description = "memory bandwidth of a CPU or a GPU, and the cost of copies",
  sources = {
    "build.sh", "common", "main.c", "backend.h", "item.h", "measure.c", "measure.h", "data.c", "data.h",
    "cpu.c", "cuda.c", "cuda_kernels.cu", "cuda_parts.h", "staging.c", "sycl.cpp",
  },
  build_params = { backend = function(site) return { default_backend(site) } end },
  build = [[bash "$SRC/build.sh" "$backend"]],
  params = {
    kernel = { "sum", "triad" },
    model = function(site) return default_models[default_backend(site)] end,
    access = function(site) return default_backend(site) == "cpu" and { "contiguous", "tuned" } or { "tuned" } end,
    allocation = { "reused" },
    bytes = function(site) return { size("4MiB"), large_array(site) } end,
    items = { 0 },
    per_item = { 0 },
    block = { 0 },
    datasets = { 1 },
    iterations = { 0 },
    clock = { "auto" },
    exclusive = { true }, -- other jobs on the node would share its memory and its links
  },
  where = function(p) return not (lacks[p.backend] or {})[p.model] end,
  resources = function(p, site)
    local on_gpu = p.backend == "cuda" or (p.backend == "sycl" and site.gpus > 0)
    return {
      gpus = on_gpu and 1 or 0,
      cpus_per_task = not on_gpu and site.cores or nil,
      memory = site.memory and host_bytes(p, site),
      exclusive = p.exclusive,
      bind = "cores",
      time = "3m",
    }
  end,
  run = [[
    if [ "$backend" = cpu ]; then export OMP_PROC_BIND="${OMP_PROC_BIND:-spread}"; fi
    launch "$BUILD/membench" --kernel "$kernel" --model "$model" --access "$access" --allocation "$allocation" \
      --bytes "$bytes" --items "$items" --per-item "$per_item" --block "$block" \
      --datasets "$datasets" --iterations "$iterations" --clock "$clock"
  ]],
  results = "stdout",
  keys = { "dataset" },
  metrics = { gb_per_s = "higher", copy_in_gb_per_s = "higher" },
}
