# A few seconds of each fuzzer. tests/fuzz/run SECONDS takes longer.
load helpers

@test "the fuzzers find nothing in a few seconds" {
    "$ROOT/tests/fuzz/run" 5
}
