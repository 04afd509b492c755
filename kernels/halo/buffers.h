/* buffers.h: the field and the packed messages, in host or GPU memory, and the copies between them. */
#ifndef HALO_BUFFERS_H
#define HALO_BUFFERS_H

#include "domain.h"

enum place {
    PLACE_HOST,
    PLACE_STAGED, /* The field is on the GPU, and MPI sees pinned host copies of the messages. */
    PLACE_DIRECT, /* The field is on the GPU, and MPI sees GPU memory. */
};

struct buffers {
    const struct domain *domain;
    enum place place;
    char *field;
    char *host_field;     /* Where cells are filled and verified: the field itself, or a copy of it. */
    char *send, *receive; /* What MPI is given. */
    char *packed_on_gpu;  /* One staged message passes through here. */
    bool owns_host_field;
};

/* Collective over `node`, the ranks that share this one's memory. Refuses what does not fit, before any of it
 * is allocated, and gives this rank its GPU if the place needs one. */
void buffers_admit(const struct domain *domain, enum place place, MPI_Comm node);

/* `host_field` is borrowed; NULL allocates one. */
struct buffers buffers_create(const struct domain *domain, enum place place, char *host_field);
void buffers_destroy(struct buffers *buffers);

/* The boundary's cells into `send`, and `receive` into the ghost cells. Both have finished on return. */
void buffers_pack(const struct buffers *buffers, const struct message *send);
void buffers_unpack(const struct buffers *buffers, const struct message *receive);

/* Ghost cells straight from the `boundary` in another rank's field. Host memory only. */
void buffers_read(const struct buffers *buffers, const struct message *receive, const char *boundary);

/* Boundaries from `host_field` to the field, and ghost cells back. */
void buffers_upload(const struct buffers *buffers);
void buffers_download(const struct buffers *buffers);

#endif
