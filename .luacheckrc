std = "lua53"
max_line_length = 120
-- Site and sweep files run in a sandbox that adds these helpers.
local helpers = { read_globals = { "range", "pow2", "size" } }
files["sites"], files["kernels"], files["examples"], files["tests"], files["bench"], files["templates"] =
  helpers, helpers, helpers, helpers, helpers, helpers
