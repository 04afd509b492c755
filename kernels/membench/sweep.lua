-- What each way of holding and moving an array costs. `membench --help` explains the parameters.

---@param site table
---@return string
local function default_backend(site)
  return site.compilers.sycl and "sycl" or site.gpus > 0 and "cuda" or "cpu"
end

-- Managed memory runs only when asked for: --set model=managed
local default_models = {
  cpu = { "host" },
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

--- The host memory that a point needs.
---@param p table
---@return integer
local function host_bytes(p)
  local triad = p.kernel == "triad"
  local bytes = p.bytes > 0 and p.bytes or p.items * p.per_item * (triad and 8 or 4)
  local on_gpu_alone = p.backend == "cuda" and p.model ~= "mapped" and p.model ~= "managed" and p.model ~= "shared"
  local copies = (p.model == "host" or on_gpu_alone) and 1 or 2
  return math.max(bytes, size("256MiB")) * (triad and 3 or 1) * copies + size("512MiB")
end

return {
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
    clock = { "device" },
  },
  where = function(p) return not (lacks[p.backend] or {})[p.model] end,
  resources = function(p, site)
    local on_gpu = p.backend == "cuda" or (p.backend == "sycl" and site.gpus > 0)
    return {
      gpus = on_gpu and 1 or 0,
      cpus_per_task = not on_gpu and site.cores or nil,
      memory = site.memory and math.min(host_bytes(p), site.memory) or nil,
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
