/* The methods that pass packed messages. */
#include "exchange.h"

static const unsigned ALL_FACES = (1U << MAX_FACES) - 1;

void exchange_lap(struct exchange *exchange, enum phase phase) {
    double now = now_s();
    exchange->tally.phase_s[phase] += now - exchange->tally.lap_started_s;
    exchange->tally.lap_started_s = now;
}

void exchange_pack(struct exchange *exchange, unsigned faces) {
    for (int i = 0; i < exchange->domain->face_count; i++) {
        if (!(faces >> i & 1)) continue;
        buffers_pack(&exchange->buffers, &exchange->domain->faces[i].send);
        exchange->tally.bytes[BYTES_SEND_COPY] += exchange->domain->faces[i].send.bytes;
    }
    exchange_lap(exchange, PHASE_SEND_COPY);
}

void exchange_unpack(struct exchange *exchange, unsigned faces) {
    for (int i = 0; i < exchange->domain->face_count; i++) {
        if (!(faces >> i & 1)) continue;
        buffers_unpack(&exchange->buffers, &exchange->domain->faces[i].receive);
        exchange->tally.bytes[BYTES_RECEIVE_COPY] += exchange->domain->faces[i].receive.bytes;
    }
    exchange_lap(exchange, PHASE_RECEIVE_COPY);
}

/* The part of some faces' messages that travels at once. */
struct round {
    unsigned receiving, sending;
    size_t offset, most_bytes;
    bool persistent; /* Makes the requests without starting them. */
};

static int bytes_in_round(const struct round *round, const struct message *message) {
    return message->bytes > round->offset ? (int)smaller(message->bytes - round->offset, round->most_bytes)
                                          : 0;
}

/* Receives come first, so that a message finds its buffer waiting. */
static void post_round(struct exchange *exchange, const struct round *round) {
    const struct domain *domain = exchange->domain;
    MPI_Request *request = exchange->requests;
    for (int i = 0; i < domain->face_count; i++) {
        const struct face *face = &domain->faces[i];
        int bytes = round->receiving >> i & 1 ? bytes_in_round(round, &face->receive) : 0;
        if (!bytes) continue;
        char *data = exchange->buffers.receive + face->receive.packed_at + round->offset;
        mpi_check((round->persistent ? MPI_Recv_init : MPI_Irecv)(data, bytes, MPI_BYTE, face->neighbour,
                                                                  opposite(i), MPI_COMM_WORLD, request++),
                  "posting a receive");
    }
    for (int i = 0; i < domain->face_count; i++) {
        const struct face *face = &domain->faces[i];
        int bytes = round->sending >> i & 1 ? bytes_in_round(round, &face->send) : 0;
        if (!bytes) continue;
        const char *data = exchange->buffers.send + face->send.packed_at + round->offset;
        mpi_check((round->persistent ? MPI_Send_init : MPI_Isend)(data, bytes, MPI_BYTE, face->neighbour, i,
                                                                  MPI_COMM_WORLD, request++),
                  "posting a send");
        exchange->tally.bytes[BYTES_SENT] += (uint64_t)bytes;
    }
    exchange->request_count = (int)(request - exchange->requests);
    exchange_lap(exchange, PHASE_PREPARE);
}

void exchange_post(struct exchange *exchange, unsigned faces) {
    post_round(exchange, &(struct round){.receiving = faces, .sending = faces, .most_bytes = SIZE_MAX});
}

void exchange_wait(struct exchange *exchange) {
    MPI_Status statuses[2 * MAX_FACES];
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it cannot see the posts behind a pointer. */
    MPI(Waitall(exchange->request_count, exchange->requests, statuses));
    exchange_lap(exchange, PHASE_WAIT);
}

/* Ranks send in one turn only, that of their rank modulo the sequences, and receive in their neighbours'. */
static void take_turn(struct exchange *exchange, int turn) {
    const struct domain *domain = exchange->domain;
    struct round round = {.most_bytes = exchange->block_bytes ? exchange->block_bytes : GIB};
    if (domain->rank % exchange->sequences == turn) round.sending = ALL_FACES;
    for (int i = 0; i < domain->face_count; i++)
        if (domain->faces[i].neighbour % exchange->sequences == turn) round.receiving |= 1U << i;
    for (post_round(exchange, &round); exchange->request_count; post_round(exchange, &round)) {
        exchange_wait(exchange);
        round.offset += round.most_bytes;
    }
}

static void run_block(struct exchange *exchange) {
    exchange_pack(exchange, ALL_FACES);
    for (int turn = 0; turn < exchange->sequences && turn < exchange->domain->ranks; turn++)
        take_turn(exchange, turn);
    exchange_unpack(exchange, ALL_FACES);
}

static void run_nonblocking(struct exchange *exchange) {
    exchange_pack(exchange, ALL_FACES);
    exchange_post(exchange, ALL_FACES);
    exchange_wait(exchange);
    exchange_unpack(exchange, ALL_FACES);
}

/* What the two methods that plan ahead send each time they run. */
static uint64_t planned_bytes;

static void open_persistent(struct exchange *exchange) {
    post_round(exchange, &(struct round){ALL_FACES, ALL_FACES, .most_bytes = SIZE_MAX, .persistent = true});
    planned_bytes = exchange->tally.bytes[BYTES_SENT];
}

static void run_persistent(struct exchange *exchange) {
    exchange_pack(exchange, ALL_FACES);
    MPI(Startall(exchange->request_count, exchange->requests));
    exchange->tally.bytes[BYTES_SENT] += planned_bytes;
    exchange_lap(exchange, PHASE_PREPARE);
    exchange_wait(exchange);
    exchange_unpack(exchange, ALL_FACES);
}

static void close_persistent(struct exchange *exchange) {
    for (int i = 0; i < exchange->request_count; i++) MPI(Request_free(&exchange->requests[i]));
}

static MPI_Comm graph;
static struct edges { int ranks[MAX_FACES], cells[MAX_FACES], offsets[MAX_FACES]; } sources, destinations;

static void set_edge(struct edges *edges, int index, int rank, const struct message *message) {
    edges->ranks[index] = rank;
    edges->cells[index] = (int)(message->bytes / CELL_BYTES);
    edges->offsets[index] = (int)(message->packed_at / CELL_BYTES);
}

/* A graph, because MPI libraries have disagreed on Cartesian neighbours that are one rank on both sides.
 * Edges between two ranks match in order, so sources are listed by the face that their message left by. */
static void open_neighbour(struct exchange *exchange) {
    static const int weights[MAX_FACES] = {1, 1, 1, 1, 1, 1};
    const struct face *faces = exchange->domain->faces;
    const int count = exchange->domain->face_count;
    for (int i = 0; i < count; i++) {
        set_edge(&destinations, i, faces[i].neighbour, &faces[i].send);
        set_edge(&sources, opposite(i), faces[i].neighbour, &faces[i].receive);
        planned_bytes += (uint64_t)destinations.cells[i] * CELL_BYTES;
    }
    MPI(Dist_graph_create_adjacent(MPI_COMM_WORLD, count, sources.ranks, weights, count, destinations.ranks,
                                   weights, MPI_INFO_NULL, false, &graph));
}

static void run_neighbour(struct exchange *exchange) {
    exchange_pack(exchange, ALL_FACES);
    MPI(Neighbor_alltoallv(exchange->buffers.send, destinations.cells, destinations.offsets, MPI_UINT64_T,
                           exchange->buffers.receive, sources.cells, sources.offsets, MPI_UINT64_T, graph));
    exchange->tally.bytes[BYTES_SENT] += planned_bytes;
    exchange_lap(exchange, PHASE_WAIT);
    exchange_unpack(exchange, ALL_FACES);
}

static void close_neighbour(struct exchange *exchange) {
    (void)exchange;
    MPI(Comm_free(&graph));
}

const struct method method_block = {.run = run_block};
const struct method method_nonblocking = {.run = run_nonblocking};
const struct method method_persistent = {
    .open = open_persistent, .run = run_persistent, .close = close_persistent};
const struct method method_neighbour = {
    .open = open_neighbour, .run = run_neighbour, .close = close_neighbour};
