-- Times gzip inside an Apptainer image. The image is a .sif file, or a folder made with --sandbox.
local image = os.getenv("IMAGE") or "~/images/tools.sif"

return {
  external = { image }, -- a new image is measured afresh
  params = { level = { 1, 9 } },
  repeats = 3,
  -- Apptainer makes the point's own folder visible inside, and passes on the point's variables.
  run = [[
    seq 500000 >input
    launch apptainer exec ]] .. image .. [[ gzip "-$level" input
    printf 'bytes\n%d\n' "$(wc -c <input.gz)"
  ]],
  results = "stdout",
  metrics = { bytes = "lower" },
}
