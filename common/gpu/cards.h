/* cards.h: the cards that the output of a maker's tools describes, each one once. */
#ifndef QSWEEP_GPU_CARDS_H
#define QSWEEP_GPU_CARDS_H

#include "common/base/text.h"

/* Throughout, a string is "" and a number is GPU_UNTOLD where the listing does not tell. */
enum { GPU_UNTOLD = -1, GPU_MOST_CARDS = 256 };

enum gpu_format {
    GPU_TABLE,
    GPU_LIST,
    GPU_LOG,
    GPU_CSV,
    GPU_MATRIX,
    GPU_DEVICE_QUERY,
    GPU_ROCMINFO,
    GPU_ROCM_SMI,
    GPU_ROCM_JSON,
    GPU_ROCM_TABLE,
    GPU_AMD_SMI,
    GPU_XPU_SMI
};

/* A MIG device. */
struct gpu_slice {
    long index, gpu_instance, compute_instance;
    const char *profile; /* such as "1g.18gb" */
    const char *uuid;
    long memory_mib, used_mib;
};

enum gpu_access { GPU_ACCESS_UNTOLD, GPU_ACCESS_NO, GPU_ACCESS_YES };

struct gpu_peer {
    long index;
    enum gpu_access access;
    const char *link; /* such as "NV18" or "SYS"; a link does not prove access */
};

struct gpu_card {
    long index;       /* the maker's tool's, or CUDA's in a listing by deviceQuery alone */
    const char *name; /* ends in "..." if the listing has it only cut */
    const char *uuid, *driver;
    const char *compute_capability; /* such as "8.6" or "gfx942" */
    long pci_address;               /* domain, bus and device as one number */
    long memory_mib, used_mib;
    bool mig; /* MIG is on, even if no slice is listed */
    struct gpu_slice *slices;
    struct gpu_peer *peers; /* in order of index */
    size_t slice_count, peer_count;
    size_t line;            /* where the listing first shows it */
    enum gpu_format format; /* of that place */
};

struct gpu_cards {
    struct gpu_card *items; /* in order of index */
    size_t count;
    const char *doubt; /* why the machine may have more cards than these, or NULL */
    long on_node;      /* the cards of the node, with those that a cgroup hides; 0 if not told */
};

/* Reads any mix of the formats, and passes over other text. Fails if the listing shows no card or
 * contradicts itself, with a message that leaves naming the source to the caller. */
int gpu_cards_parse(struct arena *arena, struct text listing, struct gpu_cards *cards, struct error *err);
/* The same for a file, whose path starts the message. */
int gpu_cards_read(struct arena *arena, const char *path, struct gpu_cards *cards, struct error *err);

/* NULL if no card has this index. */
struct gpu_card *gpu_cards_find(const struct gpu_cards *cards, long index);
/* An idle card shows a few MiB in use, and one that draws a desktop a few hundred. */
static inline bool gpu_is_busy(const struct gpu_card *card) {
    return !card->mig && card->used_mib > 400;
}
bool gpu_name_is_cut(const char *name);

#endif
