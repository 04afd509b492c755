-- What GPUs a node has, and how fast each copies to each.
return {
  description = "a node's NVIDIA GPUs, and how fast each copies to each",
  sources = { "build.sh", "common", "main.c", "card.c", "card.h" },
  build = [[bash "$SRC/build.sh"]],
  params = {
    bytes = { size("256MiB") },
    gpus = function(site) return { site.gpus } end,
  },
  -- The program reports on a busy card, and leaves its rates out.
  resources = function(p) return { tasks = 1, gpus = p.gpus, share_gpus = true, time = "3m" } end,
  run = [[launch --no-gpu-bind "$BUILD/devices" --bytes "$bytes" --expect-gpus "$GPUS"]],
  results = "stdout",
  keys = { "device", "peer" },
  metrics = { copy_gb_per_s = "higher" },
}
