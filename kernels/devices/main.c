/* devices: what GPUs this node has, and how fast each copies to each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "card.h"
#include "common/options.h"
#include "common/support.h"

static const char *const fault_names[] = {"none", "skip", NULL};

static struct {
    size_t bytes, gpus;
    int fault;
} args = {.bytes = 256 * MIB};

static const struct option_row option_rows[] = {
    {"bytes", "the size of one copy, a multiple of 4", .number = &args.bytes, .min = 4, .max = 1024 * GIB},
    {"expect-gpus", "fail if fewer GPUs than this are visible", .number = &args.gpus, .max = KIB},
    {"fault", "drop the timed copies, to see the check fail", fault_names, .choice = &args.fault},
};

static const struct usage usage = {"Describes each NVIDIA GPU, and times a verified copy between each pair.",
                                   "devices --bytes 1GiB", option_rows, COUNT_OF(option_rows)};

/* Columns that are one attribute each, in units of `divisor`. */
static const struct {
    const char *column;
    enum gpu_attribute attribute;
    double divisor;
} attribute_columns[] = {
    {"multiprocessors", GPU_MULTIPROCESSOR_COUNT, 1},
    {"clock_mhz", GPU_CLOCK_RATE, 1000},
    {"memory_clock_mhz", GPU_MEMORY_CLOCK_RATE, 1000},
    {"bus_bits", GPU_GLOBAL_MEMORY_BUS_WIDTH, 1},
    {"l2_bytes", GPU_L2_CACHE_SIZE, 1},
    {"shared_bytes_per_block", GPU_MAX_SHARED_MEMORY_PER_BLOCK, 1},
    {"threads_per_block", GPU_MAX_THREADS_PER_BLOCK, 1},
    {"threads_per_multiprocessor", GPU_MAX_THREADS_PER_MULTIPROCESSOR, 1},
    {"warp_size", GPU_WARP_SIZE, 1},
    {"copy_engines", GPU_ASYNC_ENGINE_COUNT, 1},
};

static const char *yes_or_no(bool answer) {
    return answer ? "yes" : "no";
}

static const char *compute_mode(const struct gpu *gpu) {
    static const char *const modes[] = {"default", "exclusive_thread", "prohibited", "exclusive_process"};
    size_t mode = (size_t)gpu_attribute(gpu, GPU_COMPUTE_MODE);
    return mode < COUNT_OF(modes) ? modes[mode] : "";
}

/* A row that is not about one GPU passes NULL, and gets empty cells. */
static void print_facts(const struct gpu *gpu) {
    char capability[32] = "", cuda_version[32] = "";
    if (gpu) {
        int version;
        DRIVER(cuDriverGetVersion(&version));
        snprintf(cuda_version, sizeof cuda_version, "%d.%d", version / 1000, version % 1000 / 10);
        snprintf(capability, sizeof capability, "%d.%d", gpu_attribute(gpu, GPU_COMPUTE_CAPABILITY_MAJOR),
                 gpu_attribute(gpu, GPU_COMPUTE_CAPABILITY_MINOR));
    }
    csv_text("device_name", gpu ? gpu->name : "");
    csv_count("memory_mib", gpu ? (double)gpu->memory_bytes / MIB : NAN);
    csv_count("used_mib", gpu ? gpu->used_bytes / MIB : NAN);
    csv_count("other_processes", gpu ? gpu->processes : NAN);
    csv_count("busy_percent", gpu ? gpu->busy_percent : NAN);
    csv_number("peak_gb_per_s", gpu ? gpu->peak_gb_per_s : NAN);
    csv_number("link_gb_per_s", gpu ? gpu->link_gb_per_s : NAN);
    csv_text("compute_capability", capability);
    csv_text("driver_version", gpu ? gpu->driver_version : "");
    csv_text("driver_cuda_version", cuda_version);
    for (size_t i = 0; i < COUNT_OF(attribute_columns); i++)
        csv_count(attribute_columns[i].column,
                  gpu ? gpu_attribute(gpu, attribute_columns[i].attribute) / attribute_columns[i].divisor
                      : NAN);
    csv_text("ecc", gpu ? yes_or_no(gpu_attribute(gpu, GPU_ECC_ENABLED)) : "");
    csv_text("managed_memory", gpu ? yes_or_no(gpu_attribute(gpu, GPU_MANAGED_MEMORY)) : "");
    csv_text("compute_mode", gpu ? compute_mode(gpu) : "");
    csv_count("pcie_generation", gpu ? gpu->pcie_generation : NAN);
    csv_count("pcie_lanes", gpu ? gpu->pcie_lanes : NAN);
    csv_text("pci_address", gpu ? gpu->pci_address : "");
    csv_text("uuid", gpu ? gpu->uuid : "");
}

/* A GPU's own row is that of the copy to itself. With no cards, this is the row that says so. */
static void print_row(const struct card *from, const struct card *to, int count) {
    char note[128] = "";
    if (!from)
        snprintf(note, sizeof note, "no NVIDIA GPU is visible");
    else if (from->obstacle || to->obstacle)
        snprintf(note, sizeof note, "not measured: GPU %d %s", (from->obstacle ? from : to)->index,
                 (from->obstacle ? from : to)->obstacle);
    csv_text("kind", !from ? "none" : from == to ? "gpu" : "pair");
    csv_count("device", from ? (double)from->index : NAN);
    csv_count("peer", from ? (double)to->index : NAN);
    csv_text("peer_access", from == to ? "" : yes_or_no(card_reaches(from, to)));
    csv_number("copy_gb_per_s", from ? card_copy_gb_per_s(from, to, args.fault) : NAN);
    csv_count("gpu_count", count);
    print_facts(from && from == to ? &from->gpu : NULL);
    csv_text("note", note);
    csv_end_row();
}

int main(int argc, char **argv) {
    options_parse(&usage, argc, argv);
    if (args.bytes % sizeof(uint32_t)) refuse("--bytes: expected a multiple of 4, found %zu", args.bytes);
    const int count = gpu_count();
    if ((size_t)count < args.gpus) fail("expected %zu GPUs and the driver shows %d", args.gpus, count);
    if (count) require_memory("host", args.bytes, host_memory_available());

    /* All are described before any is used, or this program would count among their users. */
    struct card *cards = allocate_zeroed((size_t)count, sizeof *cards);
    for (int i = 0; i < count; i++) {
        cards[i] = (struct card){.index = i, .gpu = gpu_describe(i)};
        if (2 * args.bytes > cards[i].gpu.memory_bytes)
            refuse("--bytes: two buffers of %zu MiB do not fit in the %zu MiB of GPU %d", args.bytes / MIB,
                   cards[i].gpu.memory_bytes / MIB, i);
    }
    for (int i = 0; i < count; i++) card_open(&cards[i], args.bytes);

    if (count == 0) print_row(NULL, NULL, count);
    for (int i = 0; i < count; i++) print_row(&cards[i], &cards[i], count);
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count; to++)
            if (from != to) print_row(&cards[from], &cards[to], count);
    csv_finish();
    free(cards);
    return 0;
}
