#include "domain.h"

#include <inttypes.h>

void mpi_check(int error, const char *call) {
    if (error == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(error, text, &length);
    fail("%s: %s", call, text);
}

/* Both ends work a size out for themselves. One uneven message in three is empty. */
static size_t message_bytes(const struct layout *layout, int sender, int face) {
    if (!layout->uneven || !layout->bytes) return layout->bytes;
    if ((sender + face) % 3 == 2) return 0;
    return CELL_BYTES * (1 + scramble((uint64_t)sender * MAX_FACES + face) % (layout->bytes / CELL_BYTES));
}

struct domain domain_create(const struct layout *layout) {
    struct domain domain = {.layout = *layout, .face_count = 2 * (int)layout->dims};
    const int dims = (int)layout->dims, periodic[MAX_DIMS] = {1, 1, 1};
    MPI_Comm grid;
    MPI(Comm_rank(MPI_COMM_WORLD, &domain.rank));
    MPI(Comm_size(MPI_COMM_WORLD, &domain.ranks));
    MPI(Dims_create(domain.ranks, dims, domain.grid));
    MPI(Cart_create(MPI_COMM_WORLD, dims, domain.grid, periodic, false, &grid));
    for (struct face *low = domain.faces; low < domain.faces + domain.face_count; low += 2)
        MPI(Cart_shift(grid, (int)(low - domain.faces) / 2, 1, &low[0].neighbour, &low[1].neighbour));
    MPI(Comm_free(&grid));

    const size_t line = 128, packed = (layout->bytes / line + 1) * line;
    const size_t spread = layout->run_bytes ? 2 * packed : packed;
    domain.packed_bytes = domain.face_count * packed;
    domain.field_bytes = domain.face_count * spread * 2;
    for (int i = 0; i < domain.face_count; i++) {
        struct face *face = &domain.faces[i];
        face->send = (struct message){message_bytes(layout, domain.rank, i), i * spread, i * packed};
        face->receive = (struct message){message_bytes(layout, face->neighbour, opposite(i)),
                                         (domain.face_count + i) * spread, i * packed};
    }
    return domain;
}

/* Cell N of a message holds this plus N. */
static uint64_t first_value(unsigned step, int sender, int face) {
    return (uint64_t)scramble((uint64_t)step << 40 | (uint64_t)sender << 3 | (uint64_t)face) << 32 | 1;
}

static size_t run_cells(const struct domain *domain) {
    return (domain->layout.run_bytes ? domain->layout.run_bytes : domain->layout.bytes) / CELL_BYTES;
}

void domain_fill(const struct domain *domain, char *field, unsigned step) {
    const size_t run = run_cells(domain);
    for (int i = 0; i < domain->face_count; i++) {
        const struct message *message = &domain->faces[i].send;
        const size_t count = message->bytes / CELL_BYTES;
        const uint64_t first = first_value(step, domain->rank, i);
        uint64_t *cells = (uint64_t *)(field + message->field_at);
        for (size_t start = 0; start < count; start += run)
            for (size_t n = start; n < smaller(start + run, count); n++) cells[start + n] = first + n;
    }
}

void domain_verify(const struct domain *domain, const char *field, unsigned step) {
    const size_t run = run_cells(domain);
    for (int i = 0; i < domain->face_count; i++) {
        const struct face *face = &domain->faces[i];
        const size_t count = face->receive.bytes / CELL_BYTES;
        const uint64_t first = first_value(step, face->neighbour, opposite(i));
        const uint64_t *cells = (const uint64_t *)(field + face->receive.field_at);
        for (size_t start = 0; start < count; start += run)
            for (size_t n = start; n < smaller(start + run, count); n++)
                if (cells[start + n] != first + n)
                    fail("wrong ghost value in step %u: cell %zu that rank %d has from rank %d is %" PRIx64
                         ", expected %" PRIx64,
                         step, n, domain->rank, face->neighbour, cells[start + n], first + n);
    }
}
