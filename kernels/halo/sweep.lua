-- What it costs to bring ghost cells up to date. `halo --help` explains the parameters.

---@param site table
---@return integer[]
local function default_tasks(site)
  local cores = site.cores or 2
  -- Half at most of a large machine's count, which may be of hardware threads that MPI gives no slot.
  return { cores >= 16 and 8 or math.min(cores, 2) }
end

return {
  description = "the cost of exchanging ghost cells between MPI ranks",
  sources = {
    "build.sh", "common", "main.c", "domain.c", "domain.h", "buffers.c", "buffers.h",
    "exchange.h", "messages.c", "shared.c",
  },
  build = [[bash "$SRC/build.sh"]],
  params = {
    method = { "block", "nonblocking", "persistent", "neighbour", "shared" },
    bytes = { size("16KiB"), size("1MiB") },
    sizes = { "even" },
    dims = { 1 },
    run_bytes = { 0 },
    block_size = { 32000 },
    sequences = { 1 },
    shared_ranks = { 0 },
    buffers = { "host" },
    iterations = { 0 },
    nodes = { 1 },
    tasks = default_tasks,
    exclusive = { true }, -- other jobs on the nodes would share their memory and their network
  },
  where = function(p) return p.method ~= "shared" or p.buffers == "host" end,
  resources = function(p, site)
    local gpus = 0
    if p.buffers == "staged" or p.buffers == "direct" then
      gpus = math.max(1, math.min(site.gpus, p.tasks // math.max(p.nodes, 1)))
    end
    return { nodes = p.nodes, tasks = p.tasks, gpus = gpus, exclusive = p.exclusive, bind = "cores", time = "2m" }
  end,
  run = [[
    launch "$BUILD/halo" --method "$method" --bytes "$bytes" --sizes "$sizes" --dims "$dims" \
      --run-bytes "$run_bytes" --block-size "$block_size" --sequences "$sequences" \
      --shared-ranks "$shared_ranks" --buffers "$buffers" --iterations "$iterations" --expect-ranks "$TASKS"
  ]],
  results = "stdout",
  metrics = { exchange_us = "lower", gb_per_s = "higher" },
  work = "tasks", -- each rank has messages of its own
}
