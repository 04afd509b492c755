/* exchange.h: the ways to bring every rank's ghost cells up to date, and the steps they share. */
#ifndef HALO_EXCHANGE_H
#define HALO_EXCHANGE_H

#include "buffers.h"

enum phase { PHASE_SEND_COPY, PHASE_PREPARE, PHASE_WAIT, PHASE_RECEIVE_COPY, PHASES };
enum traffic { BYTES_SEND_COPY, BYTES_SENT, BYTES_READ_DIRECTLY, BYTES_RECEIVE_COPY, TRAFFIC_KINDS };

/* What one exchange took on this rank. Bytes are counted where they move, not from the plan. */
struct tally {
    double phase_s[PHASES], lap_started_s;
    uint64_t bytes[TRAFFIC_KINDS];
};

struct exchange {
    const struct domain *domain;
    struct buffers buffers;
    size_t block_bytes; /* 0: whole messages. */
    int sequences;
    MPI_Comm node; /* The ranks that read each other's memory. */
    unsigned step;
    struct tally tally;
    MPI_Request requests[2 * MAX_FACES];
    int request_count;
};

/* All are collective. Only `run` is required. */
struct method {
    char *(*provide_field)(struct exchange *exchange); /* Comes before the buffers exist. */
    void (*open)(struct exchange *exchange);
    void (*run)(struct exchange *exchange);
    void (*close)(struct exchange *exchange);
};

extern const struct method method_block, method_nonblocking, method_persistent, method_neighbour,
    method_shared;

/* Charges the time since the last lap to `phase`. Each step below ends with a lap. */
void exchange_lap(struct exchange *exchange, enum phase phase);

/* `faces` has bit N set for face N. */
void exchange_pack(struct exchange *exchange, unsigned faces);
void exchange_post(struct exchange *exchange, unsigned faces);
void exchange_wait(struct exchange *exchange);
void exchange_unpack(struct exchange *exchange, unsigned faces);

#endif
