/* The field lives in an MPI shared window, and a rank reads its ghost cells straight from the neighbours on
 * its node: one copy where messages take three. Other neighbours get messages. */
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "exchange.h"

enum { LINE = 128, SPINS_BEFORE_YIELD = 4096 };

/* One rank's part of the window. The flags hold the last step for which they are true. */
struct segment {
    _Alignas(LINE) atomic_uint boundary_ready;
    _Alignas(LINE) atomic_uint finished_reading;
    _Alignas(LINE) char field[];
};

static MPI_Win window;
static struct segment *own, *neighbours[MAX_FACES]; /* NULL for a neighbour elsewhere. */
static unsigned distant_faces;

/* Mappings start on a page in every process, so all of them round to the same place. */
static struct segment *segment_at(char *base) {
    return (struct segment *)(base + (LINE - (uintptr_t)base % LINE) % LINE);
}

static char *provide_field(struct exchange *exchange) {
    const size_t bytes = sizeof *own + exchange->domain->field_bytes;
    MPI_Info hints;
    char *base;
    MPI(Info_create(&hints));
    MPI(Info_set(hints, "alloc_shared_noncontig", "true")); /* Lets each part be near its rank. */
    MPI(Win_allocate_shared((MPI_Aint)(bytes + LINE), 1, hints, exchange->node, &base, &window));
    MPI(Info_free(&hints));
    MPI(Win_set_errhandler(window, MPI_ERRORS_RETURN));
    MPI(Win_lock_all(MPI_MODE_NOCHECK, window));
    own = memset(segment_at(base), 0, bytes);
    MPI(Win_sync(window));
    MPI(Barrier(exchange->node));
    MPI(Win_sync(window));
    return own->field;
}

static void find_neighbours(struct exchange *exchange) {
    MPI_Group world, node;
    MPI(Comm_group(MPI_COMM_WORLD, &world));
    MPI(Comm_group(exchange->node, &node));
    for (int i = 0; i < exchange->domain->face_count; i++) {
        int node_rank, unit;
        MPI(Group_translate_ranks(world, 1, &exchange->domain->faces[i].neighbour, node, &node_rank));
        if (node_rank == MPI_UNDEFINED) {
            distant_faces |= 1U << i;
            continue;
        }
        MPI_Aint bytes;
        char *base;
        MPI(Win_shared_query(window, node_rank, &bytes, &unit, &base));
        neighbours[i] = segment_at(base);
    }
    MPI(Group_free(&node));
    MPI(Group_free(&world));
}

/* A long wait gives way, since the rank that it waits for may need this core. */
static void await(struct exchange *exchange, atomic_uint *flag) {
    for (unsigned spins = 1; atomic_load_explicit(flag, memory_order_acquire) < exchange->step; spins++)
        if (spins % SPINS_BEFORE_YIELD == 0) sched_yield();
    exchange_lap(exchange, PHASE_WAIT);
}

static void read_neighbour(struct exchange *exchange, int face) {
    const struct face *faces = exchange->domain->faces;
    await(exchange, &neighbours[face]->boundary_ready);
    buffers_read(&exchange->buffers, &faces[face].receive,
                 neighbours[face]->field + faces[opposite(face)].send.field_at);
    exchange->tally.bytes[BYTES_READ_DIRECTLY] += faces[face].receive.bytes;
    exchange->tally.bytes[BYTES_RECEIVE_COPY] += faces[face].receive.bytes;
    exchange_lap(exchange, PHASE_RECEIVE_COPY);
}

static void run_shared(struct exchange *exchange) {
    atomic_store_explicit(&own->boundary_ready, exchange->step, memory_order_release);
    if (distant_faces) {
        exchange_pack(exchange, distant_faces);
        exchange_post(exchange, distant_faces);
    }
    for (int i = 0; i < MAX_FACES; i++)
        if (neighbours[i]) read_neighbour(exchange, i);
    atomic_store_explicit(&own->finished_reading, exchange->step, memory_order_release);
    if (distant_faces) {
        exchange_wait(exchange);
        exchange_unpack(exchange, distant_faces);
    }
    /* As after a send, the caller may overwrite its boundary once this returns. */
    for (int i = 0; i < MAX_FACES; i++)
        if (neighbours[i]) await(exchange, &neighbours[i]->finished_reading);
}

static void close_window(struct exchange *exchange) {
    (void)exchange;
    MPI(Win_unlock_all(window));
    MPI(Win_free(&window));
}

const struct method method_shared = {
    .provide_field = provide_field, .open = find_neighbours, .run = run_shared, .close = close_window};
