return {
  sources = { "pi.c" },
  build = [[$MPICC -O2 "$SRC/pi.c" -o pi]],
  params = {
    steps = 2e8,
    tasks = function(site)
      local per_node = table.remove(pow2(1, site.cores or 2))
      return pow2(1, per_node * math.min(site.nodes or 1, 4))
    end,
  },
  resources = function(p, site)
    -- The fewest nodes that hold the ranks and share them evenly.
    local nodes = pow2(p.tasks / (site.cores or p.tasks), p.tasks)[1]
    return { tasks = p.tasks, nodes = nodes, exclusive = true, time = "2m" }
  end,
  repeats = 3,
  run = [[launch "$BUILD/pi" "$steps"]],
  results = "stdout",
  metrics = { seconds = "lower" },
}
