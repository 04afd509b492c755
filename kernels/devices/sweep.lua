-- What GPUs a node has, and how fast each copies to each.
return {
  sources = { "build.sh", "common", "main.c", "card.c", "card.h" },
  build = [[bash "$SRC/build.sh"]],
  params = {
    bytes = { size("256MiB") },
    gpus = function(site) return { site.gpus } end,
  },
  resources = function(p) return { tasks = 1, gpus = p.gpus, time = "3m" } end,
  run = [[launch --no-gpu-bind "$BUILD/devices" --bytes "$bytes" --expect-gpus "$GPUS"]],
  results = "stdout",
  keys = { "device", "peer" },
  metrics = { copy_gb_per_s = "higher" },
}
