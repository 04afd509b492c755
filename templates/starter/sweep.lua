-- A sweep that runs as it is: how fast dd copies zeros, by block size. Only `run` is required.
return {
  -- To measure a program of your own, name its files and build it. Builds also see $MPICC, $FC, $NVCC and $CUDA_ARCH.
  -- sources = { "bench.c" },
  -- build_params = { opt = { "-O2", "-O3" } },
  -- build = [[$CC $opt "$SRC/bench.c" -o bench]],

  -- Every combination is run, and each value reaches `run` as a shell variable.
  params = {
    block = pow2("16KiB", "128KiB"),
    bytes = { size("256MiB") },
  },
  derive = { blocks = function(p) return p.bytes // p.block end },
  where = function(p) return p.blocks > 0 end,
  repeats = 5, -- or { within = "5%", max = 100 }, to repeat until the medians are known that closely

  -- What one point needs. Also: nodes, cpus_per_task, gpus, memory.
  -- A clean timing needs a node that no other job uses, and ranks that stay on their cores. A cluster charges for
  -- the whole node, so remove `exclusive` if you measure no time.
  resources = { tasks = 1, exclusive = true, bind = "cores", time = "1m" },

  -- Bash, in an empty folder. `launch` starts a program with the site's launcher, as in: launch "$BUILD/bench"
  run = [[
    start=$(date +%s%N)
    launch dd if=/dev/zero of=/dev/null bs="$block" count="$blocks" status=none
    nanoseconds=$(($(date +%s%N) - start))
    echo mb_per_s
    echo $((bytes * 1000 / nanoseconds))
  ]],

  -- The run prints CSV. For other output, write extract = { mb_per_s = "^Rate: +([0-9.]+)" } instead.
  results = "stdout",
  metrics = { mb_per_s = "higher" },
}
