-- Every way to fill one node with ranks of equally many threads.
return {
  sources = { "hybrid.c" },
  build = [[$MPICC -O2 -fopenmp "$SRC/hybrid.c" -o hybrid]],
  params = { threads = function(site) return range(1, site.cores or 2) end },
  where = function(p, site) return (site.cores or 2) % p.threads == 0 end,
  resources = function(p, site)
    return { tasks = (site.cores or 2) // p.threads, cpus_per_task = p.threads, exclusive = true, time = "2m" }
  end,
  repeats = 5,
  run = [[launch "$BUILD/hybrid"]],
  results = "stdout",
  keys = { "layout" },
  metrics = { seconds = "lower" },
}
