/* membench: what each way of holding and moving an array costs. */
#include <math.h>
#include <stdlib.h>

#include "backend.h"
#include "common/options.h"
#include "measure.h"

#define MAX_BYTES ((size_t)1 << 46)
#define DEFAULT_BYTES (256 * MIB)

static const char *const kernel_names[] = {"sum", "triad", NULL};
static const char *const access_names[] = {"contiguous", "interleaved", "tuned", NULL};
static const char *const model_names[] = {"host",    "pageable", "pinned", "staged", "mapped",
                                          "managed", "buffer",   "shared", NULL};
enum { MODEL_SHARED = MODEL_BUFFER + 1 }; /* SYCL's word for managed. */
static const char *const allocation_names[] = {"reused", "fresh", NULL};
static const char *const clock_names[] = {"host", "auto", NULL};
static const char *const fault_names[] = {"none", "value", "launch", NULL};
static const char *const phase_columns[PHASES] = {"t_allocate_us", "t_copy_in_us", "t_kernel_us",
                                                  "t_read_back_us", "t_free_us"};

static struct {
    int kernel, model, access, fresh, device_clock, fault;
    size_t bytes, items, per_item, block, datasets, iterations;
} args = {.access = ACCESS_TUNED, .device_clock = true, .datasets = 1};

static const struct option_row option_rows[] = {
    {"kernel", "add 32-bit integers, or compute a = b + scalar * c in doubles", kernel_names,
     .choice = &args.kernel},
    {"model", "where the arrays live and how they get there", model_names, .choice = &args.model},
    {"access", "a run for each item, neighbours side by side, or the fastest way known", access_names,
     .choice = &args.access},
    {"allocation", "allocate and copy once, or in every iteration", allocation_names, .choice = &args.fresh},
    {"bytes", "the size of one array; 0 is items times per-item elements, or else 256MiB",
     .number = &args.bytes, .max = MAX_BYTES},
    {"items", "work-items; 0 follows from the size", .number = &args.items, .max = MAX_BYTES},
    {"per-item", "elements for each work-item; 0 follows from the size", .number = &args.per_item,
     .max = MAX_BYTES},
    {"block", "threads in a block or work-group; 0 leaves it to the back end", .number = &args.block,
     .max = MAX_BLOCK},
    {"datasets", "data sets to run in turn, a row each", .number = &args.datasets, .min = 1, .max = 10000},
    {"iterations", "timed launches for each data set; 0 fills 0.2 s, with at least 5",
     .number = &args.iterations, .max = 1000000},
    {"clock", "time kernels from the host, or on the device where it has a clock", clock_names,
     .choice = &args.device_clock},
    {"fault", "spoil an input value or drop the timed launches, to see the check fail", fault_names,
     .choice = &args.fault},
};

static const struct usage usage = {"Times a verified sum or triad, and the allocations and copies around it.",
                                   "membench --kernel sum --access interleaved --items 65536 --per-item 1024",
                                   option_rows, COUNT_OF(option_rows)};

static bool offered(int model) {
    return backend.models >> model & 1;
}

static size_t count_elements(size_t element_bytes) {
    if (!args.items || !args.per_item) {
        size_t bytes = args.bytes ? args.bytes : DEFAULT_BYTES;
        if (bytes % element_bytes)
            refuse("--bytes: expected a multiple of %zu for %s, found %zu", element_bytes,
                   kernel_names[args.kernel], bytes);
        return bytes / element_bytes;
    }
    if (args.items > MAX_BYTES / element_bytes / args.per_item)
        refuse("%zu items of %zu elements are more than any memory holds", args.items, args.per_item);
    size_t elements = args.items * args.per_item;
    if (args.bytes && args.bytes != elements * element_bytes)
        refuse("%zu items of %zu elements make %zu bytes, not %zu; set one of the three to 0", args.items,
               args.per_item, elements * element_bytes, args.bytes);
    return elements;
}

static struct job job_from_args(void) {
    bool sum = args.kernel == KERNEL_SUM;
    size_t element_bytes = sum ? sizeof(uint32_t) : sizeof(double), elements = count_elements(element_bytes);
    if (args.items > elements || args.per_item > elements)
        refuse("--items and --per-item cannot exceed the array's %zu elements", elements);
    int model = args.model == MODEL_SHARED ? MODEL_MANAGED : args.model;
    if (!offered(model)) refuse("the %s back end has no %s model", backend.name, model_names[args.model]);
    return (struct job){.kernel = (enum kernel)args.kernel,
                        .access = (enum access)args.access,
                        .model = (enum model)model,
                        .shape.elements = elements,
                        .block = args.block,
                        .bytes = elements * element_bytes,
                        .inputs = sum ? 1 : 2,
                        .arrays = sum ? 1 : 3};
}

static void divide_among_items(struct job *job) {
    struct shape *shape = &job->shape;
    if (!job->block && backend.default_block) job->block = backend.default_block(job);
    if (args.items)
        shape->items = args.items;
    else if (args.per_item)
        shape->items = divide_up(shape->elements, args.per_item);
    else
        shape->items = smaller(backend.default_items(job), shape->elements);
    shape->per_item = args.per_item ? args.per_item : divide_up(shape->elements, shape->items);
    shape->whole_rows = shape->elements / shape->items;
    shape->last_row = shape->elements % shape->items;
}

/* Managed memory counts on both sides, and is never oversubscribed: that can hang a GPU. */
static void require_fit(const struct job *job, const struct device *device) {
    if (job->block > device->max_block)
        refuse("--block: %s takes at most %zu threads a block, found %zu", device->name, device->max_block,
               job->block);
    size_t source = job->bytes * (size_t)job->arrays, working = job->model == MODEL_HOST ? 0 : source;
    if (job->kernel == KERNEL_SUM) working += job->shape.items * backend.sum_bytes_per_item;
    bool also_on_host = job->model == MODEL_MAPPED || job->model == MODEL_MANAGED ||
                        job->model == MODEL_BUFFER || device->uses_host_memory;
    if (job->model != MODEL_MAPPED && !device->uses_host_memory)
        require_memory("device", working, device->free_bytes);
    require_memory("host", source + (also_on_host ? working : 0), host_memory_available());
    if (job->bytes > device->largest_array)
        refuse("%s takes at most %zu MiB in one array, found %zu MiB", device->name,
               device->largest_array / MIB, job->bytes / MIB);
}

static double gb_per_s(size_t bytes, double seconds) {
    return bytes ? (double)bytes / seconds / 1e9 : NAN;
}

static void print_rates(const struct job *job, const struct device *device, const struct timing *timing) {
    size_t moved = job->bytes * (size_t)job->arrays;
    /* The host fills mapped and managed arrays itself. Their bytes cross the link during the kernel. */
    bool transfers = job->model != MODEL_HOST && job->model != MODEL_MAPPED && job->model != MODEL_MANAGED;
    size_t copied = transfers ? job->bytes : 0;
    double peak = job->model == MODEL_MAPPED ? NAN : device->peak_gb_per_s;
    double rate = gb_per_s(moved, timing->phase_s[PHASE_KERNEL]);
    csv_number("gb_per_s", rate);
    csv_number("best_gb_per_s", gb_per_s(moved, timing->best_kernel_s));
    csv_number("peak_gb_per_s", peak);
    csv_number("percent_of_peak", 100 * rate / peak);
    csv_text("fits_cache", !device->cache_bytes ? "" : moved <= device->cache_bytes ? "yes" : "no");
    csv_number("copy_in_gb_per_s", gb_per_s(copied * (size_t)job->inputs, timing->phase_s[PHASE_COPY_IN]));
    csv_number("read_back_gb_per_s",
               gb_per_s(job->kernel == KERNEL_TRIAD ? copied : 0, timing->phase_s[PHASE_READ_BACK]));
    csv_number("link_gb_per_s", device->link_gb_per_s);
}

static void print_times(const struct method *method, const struct timing *timing) {
    double iteration_s = 0;
    for (int phase = 0; phase < PHASES; phase++) {
        csv_number(phase_columns[phase], 1e6 * timing->phase_s[phase]);
        if (method->fresh || phase == PHASE_KERNEL || phase == PHASE_READ_BACK)
            iteration_s += timing->phase_s[phase];
    }
    csv_number("iteration_us", 1e6 * iteration_s);
    csv_number("first_launch_us", 1e6 * timing->first_launch_s);
    csv_count("timed_launches", (double)timing->iterations);
    csv_text("kernel_clock", method->device_clock ? "device" : "host");
}

int main(int argc, char **argv) {
    while (!offered(args.model)) args.model++;
    options_parse(&usage, argc, argv);
    struct job job = job_from_args();
    struct method method = {.fresh = args.fresh,
                            .device_clock = args.device_clock && backend.launch_on_device_clock,
                            .iterations = args.iterations,
                            .fault = (enum fault)args.fault};
    struct device device = {
        .largest_array = SIZE_MAX, .max_block = MAX_BLOCK, .peak_gb_per_s = NAN, .link_gb_per_s = NAN};
    backend.open(&job, &device);
    divide_among_items(&job);
    require_fit(&job, &device);

    struct timing *timings = allocate_zeroed(args.datasets, sizeof *timings);
    for (int i = 0; i < job.arrays; i++) job.host[i] = backend.allocate_host(&job);
    measure(&job, &method, timings, args.datasets);
    for (int i = 0; i < job.arrays; i++) backend.free_host(&job, job.host[i]);

    for (size_t i = 0; i < args.datasets; i++) {
        csv_count("dataset", (double)(i + 1));
        print_rates(&job, &device, &timings[i]);
        print_times(&method, &timings[i]);
        csv_count("array_bytes", (double)job.bytes);
        csv_count("work_items", (double)job.shape.items);
        csv_count("elements_per_item", (double)job.shape.per_item);
        csv_count("block_threads", backend.default_block ? (double)job.block : NAN);
        csv_text("variant", timings[i].variant ? timings[i].variant : "");
        csv_text("device_name", device.name);
        csv_end_row();
    }
    csv_finish();
    free(timings);
    return 0;
}
