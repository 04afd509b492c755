/* halo: what it costs to bring ghost cells up to date, by five methods. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/options.h"
#include "exchange.h"

enum { WARM_UPS = 20, FEWEST_ITERATIONS = 10, MOST_ITERATIONS = 2000 };
static const double MEASURE_S = 0.2;

static const char *const method_names[] = {"block", "nonblocking", "persistent", "neighbour", "shared", NULL};
static const struct method *const methods[] = {&method_block, &method_nonblocking, &method_persistent,
                                               &method_neighbour, &method_shared};
static const char *const place_names[] = {"host", "staged", "direct", NULL};
static const char *const size_names[] = {"even", "uneven", NULL};
static const char *const fault_names[] = {"none", "value", "skip", "repeat", "call", NULL};
enum fault { FAULT_NONE, FAULT_VALUE, FAULT_SKIP, FAULT_REPEAT, FAULT_CALL };
static const char *const phase_columns[PHASES] = {"t_send_copy_us", "t_prepare_us", "t_wait_us",
                                                  "t_receive_copy_us"};
static const char *const traffic_columns[TRAFFIC_KINDS] = {"send_copy_bytes", "sent_bytes", "shared_bytes",
                                                           "receive_copy_bytes"};

static struct {
    int method, place, uneven, fault;
    struct layout layout;
    size_t block_bytes, sequences, shared_ranks, iterations, ranks;
} args = {.layout = {.dims = 1, .bytes = MIB}, .block_bytes = 32000, .sequences = 1};

static const struct option_row option_rows[] = {
    {"method", "how the cells travel", method_names, .choice = &args.method},
    {"bytes", "the size of a message, a multiple of 8", .number = &args.layout.bytes, .max = GIB},
    {"sizes", "all messages alike, or of any size up to --bytes with some empty", size_names,
     .choice = &args.uneven},
    {"dims", "dimensions of the periodic grid of ranks; each gives two neighbours",
     .number = &args.layout.dims, .min = 1, .max = MAX_DIMS},
    {"run-bytes", "cells lie in runs this long, a multiple of 8; 0 is one run a message",
     .number = &args.layout.run_bytes, .max = 256 * MIB},
    {"block-size", "block method: the most bytes for one neighbour in a round; 0 is no limit",
     .number = &args.block_bytes, .max = GIB},
    {"sequences", "block method: groups of senders that take turns", .number = &args.sequences, .min = 1,
     .max = MIB},
    {"shared-ranks", "shared method: consecutive ranks of a node that share memory; 0 is all",
     .number = &args.shared_ranks, .max = MIB},
    {"buffers", "host memory, or GPU memory staged through the host or given to MPI", place_names,
     .choice = &args.place},
    {"iterations", "timed exchanges; 0 fills about 0.2 s, with at least 10", .number = &args.iterations,
     .max = 1000000},
    {"expect-ranks", "fail unless there are this many ranks; 0 takes any", .number = &args.ranks, .max = GIB},
    {"fault", "spoil a value, skip or repeat an exchange, or misuse MPI, to see the check fail", fault_names,
     .choice = &args.fault},
};

static const struct usage usage = {"Times a verified exchange of ghost cells between MPI ranks.",
                                   "mpirun -n 4 halo --dims 2 --bytes 1MiB --block-size 32kB --sequences 2",
                                   option_rows, COUNT_OF(option_rows)};

static void read_arguments(int argc, char **argv) {
    options_parse(&usage, argc, argv);
    args.layout.uneven = args.uneven;
    if (args.layout.bytes % CELL_BYTES)
        refuse("--bytes: expected a multiple of %d, found %zu", CELL_BYTES, args.layout.bytes);
    if (args.layout.run_bytes % CELL_BYTES)
        refuse("--run-bytes: expected a multiple of %d, found %zu", CELL_BYTES, args.layout.run_bytes);
    if (methods[args.method] == &method_shared && args.place != PLACE_HOST)
        refuse("the shared method reads host memory, so it needs --buffers host");
}

static void stop_all_ranks(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
}

/* Fills, exchanges and verifies once. Only the exchange is timed. */
static void step(struct exchange *exchange, enum fault fault) {
    const struct domain *domain = exchange->domain;
    const struct method *method = methods[args.method];
    domain_fill(domain, exchange->buffers.host_field, ++exchange->step);
    if (fault == FAULT_VALUE && domain->rank == 0) exchange->buffers.host_field[0] ^= 1;
    if (fault == FAULT_CALL) MPI(Send(NULL, 0, MPI_BYTE, domain->ranks, 0, MPI_COMM_WORLD));
    buffers_upload(&exchange->buffers);
    MPI(Barrier(MPI_COMM_WORLD));

    exchange->tally = (struct tally){.lap_started_s = now_s()};
    if (fault != FAULT_SKIP) method->run(exchange);
    if (fault == FAULT_REPEAT) method->run(exchange);

    /* A rank that has finished must not load the memory that others are still being timed on. */
    MPI(Barrier(MPI_COMM_WORLD));
    buffers_download(&exchange->buffers);
    domain_verify(domain, exchange->buffers.host_field, exchange->step);
}

/* Returns the number of exchanges to time, the same on every rank. */
static size_t warm_up(struct exchange *exchange) {
    const int steps = args.layout.bytes > 16 * MIB ? 2 : WARM_UPS;
    double start = now_s();
    for (int i = 0; i < steps; i++) step(exchange, FAULT_NONE);
    double step_s = (now_s() - start) / steps;
    MPI(Allreduce(MPI_IN_PLACE, &step_s, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD));
    if (args.iterations) return args.iterations;
    return smaller(FEWEST_ITERATIONS + (size_t)(MEASURE_S / step_s), MOST_ITERATIONS);
}

/* Sums the last exchange's byte counts over the ranks, and fails unless each message travelled once. */
static void total_traffic(const struct exchange *exchange, uint64_t totals[TRAFFIC_KINDS]) {
    uint64_t due = 0;
    for (int i = 0; i < exchange->domain->face_count; i++) due += exchange->domain->faces[i].send.bytes;
    MPI(Allreduce(MPI_IN_PLACE, &due, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD));
    MPI(Allreduce(exchange->tally.bytes, totals, TRAFFIC_KINDS, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD));
    uint64_t moved = totals[BYTES_SENT] + totals[BYTES_READ_DIRECTLY];
    if (moved != due) fail("%" PRIu64 " bytes travelled where the messages hold %" PRIu64, moved, due);
}

/* An exchange lasts as long as its slowest rank. Laid out as MPI_DOUBLE_INT. */
struct duration {
    double seconds;
    int rank;
};

struct result {
    double median_s, best_s, phase_s[PHASES];
    uint64_t bytes[TRAFFIC_KINDS];
    size_t iterations;
};

/* The phases are those of the slowest rank in the median exchange, so they add up to its time. */
static void pick_median(const struct tally *tallies, int rank, struct result *result) {
    const size_t count = result->iterations;
    struct duration *slowest = allocate_zeroed(count, sizeof *slowest);
    double *sorted = allocate_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        slowest[i].rank = rank;
        for (int phase = 0; phase < PHASES; phase++) slowest[i].seconds += tallies[i].phase_s[phase];
    }
    MPI(Allreduce(MPI_IN_PLACE, slowest, (int)count, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD));
    for (size_t i = 0; i < count; i++) sorted[i] = slowest[i].seconds;
    sort_numbers(sorted, count);
    result->best_s = sorted[0];
    result->median_s = sorted[count / 2];

    size_t chosen = 0;
    while (slowest[chosen].seconds != result->median_s) chosen++;
    for (int phase = 0; phase < PHASES; phase++) result->phase_s[phase] = tallies[chosen].phase_s[phase];
    MPI(Bcast(result->phase_s, PHASES, MPI_DOUBLE, slowest[chosen].rank, MPI_COMM_WORLD));
    free(sorted);
    free(slowest);
}

static struct result measure(struct exchange *exchange) {
    struct result result = {.iterations = warm_up(exchange)};
    struct tally *tallies = allocate_zeroed(result.iterations, sizeof *tallies);
    for (size_t i = 0; i < result.iterations; i++) {
        step(exchange, i + 1 == result.iterations ? (enum fault)args.fault : FAULT_NONE);
        tallies[i] = exchange->tally;
    }
    total_traffic(exchange, result.bytes);
    pick_median(tallies, exchange->domain->rank, &result);
    free(tallies);
    return result;
}

static void print_result(const struct domain *domain, const struct result *result) {
    csv_number("exchange_us", 1e6 * result->median_s);
    csv_number("best_exchange_us", 1e6 * result->best_s);
    csv_number("gb_per_s", (double)result->bytes[BYTES_RECEIVE_COPY] / result->median_s / 1e9);
    for (int i = 0; i < PHASES; i++) csv_number(phase_columns[i], 1e6 * result->phase_s[i]);
    for (int i = 0; i < TRAFFIC_KINDS; i++) csv_count(traffic_columns[i], (double)result->bytes[i]);
    csv_count("timed_exchanges", (double)result->iterations);
    char grid[64];
    for (int i = 0, used = 0; i < (int)domain->layout.dims; i++)
        used += snprintf(grid + used, sizeof grid - (size_t)used, "%s%d", i ? "x" : "", domain->grid[i]);
    csv_text("grid", grid);
    csv_end_row();
    csv_finish();
}

static struct result run_method(const struct domain *domain) {
    const struct method *method = methods[args.method];
    struct exchange exchange = {
        .domain = domain, .block_bytes = args.block_bytes, .sequences = (int)args.sequences};
    MPI_Comm node;
    int node_rank;
    MPI(Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, domain->rank, MPI_INFO_NULL, &node));
    MPI(Comm_rank(node, &node_rank));
    MPI(Comm_split(node, args.shared_ranks ? node_rank / (int)args.shared_ranks : 0, node_rank,
                   &exchange.node));
    buffers_admit(domain, (enum place)args.place, node);
    char *field = method->provide_field ? method->provide_field(&exchange) : NULL;
    exchange.buffers = buffers_create(domain, (enum place)args.place, field);
    if (method->open) method->open(&exchange);

    struct result result = measure(&exchange);

    if (method->close) method->close(&exchange);
    buffers_destroy(&exchange.buffers);
    MPI(Comm_free(&exchange.node));
    MPI(Comm_free(&node));
    return result;
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    MPI(Init(&argc, &argv));
    before_stop = stop_all_ranks;
    MPI(Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    const struct domain domain = domain_create(&args.layout);
    /* A launcher that does not match the MPI library starts each rank as a job of one. */
    if (args.ranks && (size_t)domain.ranks != args.ranks)
        fail("expected %zu ranks and MPI has %d; does the launcher match this MPI?", args.ranks,
             domain.ranks);
    const struct result result = run_method(&domain);
    before_stop = NULL;
    MPI(Finalize());
    if (domain.rank == 0) print_result(&domain, &result);
    return 0;
}
