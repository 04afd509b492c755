-- The steps of `site check`, as a sweep of one point, so that they get just the environment that any job gets.
-- Neither script fails over a failed step: each prints its findings.
return {
  sources = { "findings.sh", "build.sh", "run.sh", "ranks.c", "probes" },
  build_params = {
    named = { "named:" }, -- the compilers that the file names, as in named:cc:nvcc:
    stage = { "login" }, -- or "job"
    site_gpus = function(site) return { site.gpus } end,
    on_compute_node = function(site) return { site.flags.has_queue == true and site.build_on ~= "login" } end,
    site_arch = function(site) return { site.cuda.arch or "" } end,
  },
  build = [[bash "$SRC/build.sh" >findings]],
  build_time = "5m",
  params = {
    site_cores = function(site) return { site.cores or 0 } end,
    has_queue = function(site) return { site.flags.has_queue == true } end,
    cpus_variable = function(site) return { site.check_hints.cpus_variable or "" } end,
    threads_advice = function(site) return { site.check_hints.threads_advice or "" } end,
    gpus_advice = function(site) return { site.check_hints.gpus_advice or "" } end,
    mpi_settings = function(site) return { not site.launcher and site.check_hints.mpi_settings or "" } end,
  },
  resources = function(_, site)
    local tasks = math.min(site.cores or 2, 2)
    return { tasks = tasks, cpus_per_task = (site.cores or 2) // tasks, gpus = site.gpus, share_gpus = true,
      memory = not site.flags.no_memory and math.min(site.memory or size("2GiB"), size("2GiB")) or nil,
      time = math.min(site.max_time or 240, 240) .. "s" }
  end,
  run = [[
    cat "$BUILD/findings"
    [ "$stage" = login ] || bash "$SRC/run.sh"
  ]],
}
