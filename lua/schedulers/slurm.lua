-- Slurm.
local listings = require "schedulers.slurm.listings"
local new_site = require "schedulers.slurm.new_site"
local options = require "schedulers.slurm.options"
local queue = require "schedulers.slurm.queue"
local schema = require "schema"

return {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true },
  submit_command = "sbatch",
  precedence = 1,
  poll = "15s",
  job_variables = { "^SLURMD?_", "^SRUN_", "^SBATCH_", "^SALLOC_" },
  deciding_variables = { "SLURM_MPI_TYPE" },
  step_variable = "SLURM_STEP_ID",
  saved_listings = "`scontrol show partition; scontrol show node`",
  keys = {
    { key = "memory_request", kind = schema.one_of({ "node", "core", "none" }),
      doc = "under Slurm, how a job asks for memory: for a `node` with `--mem`, for a `core` with `--mem-per-cpu`, "
        .. "or `none` where the centre forbids both" },
  },
  causes = {
    { words = "invalid account", key = "account" },
    { words = "invalid partition", key = "partitions" },
    { words = "invalid qos", key = "qos", advice = "correct qos, or remove it" },
    { words = "drained or reserved", advice = "that should pass, so try again later" },
  },
  check_hints = {
    cpus_variable = "SLURM_CPUS_ON_NODE",
    threads_advice = ", and remove any directive that asks for threads",
    mpi_settings = "SLURM_MPI_TYPE=pmix SLURM_MPI_TYPE=pmi2",
  },
  complete_site = options.complete_site,
  directives = options.directives,
  interactive = options.interactive,
  read_submit = queue.read_submit,
  read_queue = queue.read_queue,
  read_cancel = queue.read_cancel,
  read_nodes = listings.read_nodes,
  read_cluster = listings.read_cluster,
  read_saved = listings.read_saved,
  explain_saved = listings.explain_saved,
  write_site = new_site.write_site,
  partition_fields = new_site.partition_fields,
}
