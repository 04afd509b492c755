-- The machine that qsweep runs on. `qsweep site show local` prints what was found.
return {
  description = "This machine, one job at a time",
  scheduler = "local",
  detect = true,
}
