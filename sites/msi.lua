-- Not checked on the machine itself: the architecture, the CUDA path and hipSYCL's variables come from its
-- users' build notes, and one GPU is assumed. Run `qsweep site check msi --run` there.
return {
  description = "Workstation with an sm_35 GPU and hipSYCL",
  scheduler = "local",
  detect = true, -- cores and memory
  gpus = 1,
  compilers = { sycl = "syclcc" },
  cuda = { path = "/usr/local/cuda-10.1", arch = "sm_35" },
  env = { HIPSYCL_TARGETS = "cuda:$CUDA_ARCH", HIPSYCL_GPU_ARCH = "$CUDA_ARCH", HIPSYCL_CUDA_PATH = "$CUDA_PATH" },
}
