return {
  sources = { "triad.f90" },
  build = [[$FC -O2 "$SRC/triad.f90" -o triad]],
  params = { n = { 10000, 1000000 } },
  repeats = 3,
  resources = { exclusive = true, time = "1m" },
  run = [[launch "$BUILD/triad" "$n"]],
  -- The program prints: SECONDS PER PASS = 0.41230D-03
  extract = { seconds = "SECONDS PER PASS = +([^ ]+)" },
  compute = { gb_per_s = "24 * n / seconds / 1e9" },
  metrics = { gb_per_s = "higher" },
}
