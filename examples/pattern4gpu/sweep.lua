-- Pattern4GPU, a CMake, CUDA and MPI code on the Arcane framework. Put this file at the top of its source
-- tree, the cases under cases/, and Arcane's two builds, or links to them, in ~/arcane.
local at_tgcc = { modules = { "-gnu", "-mpi", "gnu/8.3.0", "mpi/openmpi/4.1.4", "cmake/3.18.1" } }

return {
  sources = { "CMakeLists.txt", "src", "cases" },
  external = { "~/arcane/Release", "~/arcane/Debug" },
  sites = { irene = at_tgcc, topaze = at_tgcc },

  -- With --profile, add --set nvtx=TRUE for named ranges. --set build_type=Debug takes the other Arcane.
  build_params = { build_type = { "Release" }, nvtx = { "FALSE" } },
  build = [[
    cmake -S "$SRC" -B . -DCMAKE_BUILD_TYPE="$build_type" -DArcane_ROOT="$HOME/arcane/$build_type" \
      -DWANT_CUDA=TRUE -DCMAKE_CUDA_COMPILER="$NVCC" -DWANT_PROF_ACC="$nvtx"
    cmake --build . --parallel "$BUILD_CORES"
  ]],

  params = { deck = { "square/square.arc" }, iterations = { 100 }, nodes = { 1, 2 }, gpus = { 1, 2, 4 } },
  where = function(p, site) return p.gpus <= site.gpus and (p.nodes == 1 or p.gpus == site.gpus) end,
  resources = function(p) return { nodes = p.nodes, gpus = p.gpus, time = "20m" } end, -- a rank for each GPU

  -- The code writes beside its case, so each point gets a copy of that folder.
  run = [[
    cp -R "$SRC/cases/$(dirname "$deck")/." .
    launch "$(find "$BUILD" -type f -name Pattern4GPU)" -A,AcceleratorRuntime=cuda \
      -arcane_opt max_iteration "$iterations" "$(basename "$deck")"
  ]],
  metrics = { elapsed_s = "lower" },
}
