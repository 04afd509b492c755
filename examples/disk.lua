-- dd prints a sentence: "67108864 bytes (67 MB, 64 MiB) copied, 0.0712 s, 943 MB/s".
return {
  params = { block = pow2("64KiB", "1MiB") },
  derive = { count = function(p) return size("64MiB") // p.block end },
  run = [[LC_ALL=C dd if=/dev/zero of=scratch bs="$block" count="$count" conv=fdatasync 2>&1]],
  extract = { seconds = "copied, ([0-9.e-]+) s" },
  expect = "^67108864 bytes",
  metrics = { seconds = "lower" },
}
