-- Not checked on the machine itself: the gateway, the module and the architecture come from its users' notes,
-- one GPU is assumed, and the cores and memory are not known. `qsweep site check flare --run` checks the rest.
-- Give your user names for both hosts in ~/.ssh/config.
return {
  description = "GPU server behind the gateway kosmos",
  scheduler = "local",
  ssh = { host = "flare", jump = "kosmos.ifa.uv.cl" },
  gpus = 1,
  modules = { "nvhpc" },
  cuda = { arch = "sm_50" },
}
