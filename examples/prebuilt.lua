-- Nothing is built or copied. When either file changes, everything is measured again.
local program, input = "/bin/gzip", "/bin/bash"

return {
  external = { program, input },
  params = { level = { 1, 6, 9 } },
  repeats = 3,
  run = program .. [[ "-$level" <]] .. input .. [[ >/dev/null]],
}
