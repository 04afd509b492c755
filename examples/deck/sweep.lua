return {
  sources = { "heat.c" },
  build = [[$CC -O2 "$SRC/heat.c" -o heat]],
  params = { cells = { 1000, 10000 }, steps = { 200, 400 } },
  -- Each point runs in a folder of its own, so it can write the input file there.
  run = [[
cat >heat.in <<END
$cells    cells
$steps    time steps
END
launch "$BUILD/heat"
cat heat.out
]],
  extract = { solved = "^Solved ([0-9]+) cells", seconds = "^Time: ([0-9.]+) s" },
  expect = "PASSED$",
  compute = { updates_per_s = "cells * steps / seconds" },
  metrics = { updates_per_s = "higher" },
  keep = "heat.in",
}
