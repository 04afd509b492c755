-- The run stands for any program that writes its results as JSON.
return {
  params = { level = { 1, 9 } },
  run = [[
    for tool in gzip xz; do
      bytes=$("$tool" "-$level" </bin/sh | wc -c)
      cases+="${cases:+,}{ \"tool\": \"$tool\", \"output\": { \"bytes\": $bytes } }"
    done
    echo "{ \"version\": 1, \"cases\": [$cases] }" >result.json
  ]],
  results = "result.json",
  layout = { rows = "cases" },
  keys = { "tool" },
  metrics = { ["output.bytes"] = "lower" },
}
