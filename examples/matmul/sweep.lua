return {
  sources = { "matmul.c" },
  build_params = { opt = { "-O1", "-O3" } },
  build = [[$CC $opt "$SRC/matmul.c" -o matmul]],
  params = { n = pow2(64, 512), block = { 16, 128 } },
  where = function(p) return p.block <= p.n end,
  repeats = 3,
  resources = { time = "1m" },
  run = [[launch "$BUILD/matmul" "$n" "$block"]],
  results = "stdout",
  metrics = { gflops = "higher" },
}
