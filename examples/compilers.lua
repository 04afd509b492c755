-- One build for each compiler. The source is that of the first sweep.
return {
  sources = { "matmul/matmul.c" },
  build_params = { cc = { "gcc", "clang" } },
  build = [["$cc" -O3 "$SRC/matmul/matmul.c" -o matmul]],
  params = { n = { 128, 512 } },
  repeats = 7,
  resources = { exclusive = true, time = "1m" },
  run = [[launch "$BUILD/matmul" "$n" 64]],
  results = "stdout",
  metrics = { gflops = "higher" },
}
