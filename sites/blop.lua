-- Not checked on the machine itself: the architecture, the paths and hipSYCL's variables come from its users'
-- build notes, and one GPU is assumed. Run `qsweep site check blop --run` there.
return {
  description = "Workstation with a GeForce GTX 780, hipSYCL and DPC++",
  scheduler = "local",
  detect = true, -- cores and memory
  default_toolchain = "hipsycl",
  toolchains = {
    hipsycl = {
      gpus = 1,
      compilers = { sycl = "syclcc" },
      cuda = { path = "/usr/local/cuda-10.1", arch = "sm_30" },
      env = { HIPSYCL_TARGETS = "cuda:$CUDA_ARCH", HIPSYCL_GPU_ARCH = "$CUDA_ARCH", HIPSYCL_CUDA_PATH = "$CUDA_PATH" },
    },
    dpcpp = {
      gpus = 0, -- it sees only the CPU
      scripts = { "/opt/intel/oneapi/setvars.sh" },
      compilers = { sycl = "icpx -fsycl" }, -- "dpcpp" in early releases of oneAPI
    },
  },
}
