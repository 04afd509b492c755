-- Tunes a CUDA matrix product. The search tries 60 of the 429 combinations; --budget N changes that.
return {
  description = "search for the fastest tiling of a CUDA matrix product",
  sources = { "gemm.cu" },
  build = [[$NVCC -std=c++17 -O3 -arch="$CUDA_ARCH" "$SRC/gemm.cu" -o gemm]],
  params = {
    n = { 2048 },
    threads_x = { 8, 16, 32 },
    threads_y = { 4, 8, 16 },
    rows = pow2(1, 8), -- of the product, for each thread
    columns = pow2(1, 8),
    depth = { 8, 16, 32 },
  },
  -- With 64 sums in each thread, a block has registers for 256 threads.
  where = function(p) return p.rows * p.columns < 64 or p.threads_x * p.threads_y <= 256 end,
  resources = { gpus = 1, time = "1m" },
  run = [[launch "$BUILD/gemm" "$n" "$threads_x" "$threads_y" "$rows" "$columns" "$depth"]],
  results = "stdout",
  metrics = { gflops = "higher" },
  search = { metric = "gflops", budget = 60 },
}
