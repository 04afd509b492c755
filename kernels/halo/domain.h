/* domain.h: one rank's part of a periodic grid: its neighbours, its cells, and what they must hold. */
#ifndef HALO_DOMAIN_H
#define HALO_DOMAIN_H

#include <mpi.h>
#include <stdbool.h>

#include "common/support.h"

#define MPI(call) mpi_check(MPI_##call, "MPI_" #call)
void mpi_check(int error, const char *call);

enum { MAX_DIMS = 3, MAX_FACES = 2 * MAX_DIMS, CELL_BYTES = sizeof(uint64_t) };

struct layout {
    size_t dims;
    size_t bytes;     /* Of a message; the most, if uneven. */
    size_t run_bytes; /* Cells lie in runs this long with gaps as long between them; 0 for one run. */
    bool uneven;
};

/* One direction of a face: where its cells start in the field, and where they go in a packed buffer. */
struct message {
    size_t bytes, field_at, packed_at;
};

struct face {
    int neighbour;
    struct message send, receive; /* This rank's boundary, and its ghost cells. */
};

struct domain {
    struct layout layout;
    int rank, ranks, grid[MAX_DIMS], face_count;
    struct face faces[MAX_FACES];
    /* The same on every rank, as are all offsets. Boundaries fill the first half of the field. */
    size_t field_bytes, packed_bytes;
};

/* What leaves through a face arrives through the opposite one. A message's tag is the face it left by. */
static inline int opposite(int face) {
    return face ^ 1;
}

struct domain domain_create(const struct layout *layout);

/* Gives the boundary cells values that depend on the step, the rank, the face and the position. */
void domain_fill(const struct domain *domain, char *field, unsigned step);

/* Fails unless every ghost cell holds what its owner wrote in this step. */
void domain_verify(const struct domain *domain, const char *field, unsigned step);

#endif
