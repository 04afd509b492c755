#include "cli/command.h"
#include "common/gpu/cards.h"
#include "runner/host/host.h"

static int read_this_machine(struct arena *arena, struct gpu_cards *cards, struct error *err) {
    struct host host = {0};
    struct text listing;
    int rc = host_do(arena, &host, "list_gpus_fully", (struct strings){0}, &listing, err);
    host_close(&host);
    if (rc < 0) return error_prefix(err, "cannot list the GPUs");
    if (!listing.length)
        return error_set(err, "no GPU: none of nvidia-smi, rocminfo, amd-smi, rocm-smi and xpu-smi is on "
                              "PATH; run this on a GPU node, or name a file of saved output");
    return gpu_cards_parse(arena, listing, cards, err) < 0 ? error_prefix(err, "this machine") : 0;
}

static struct text number_cell(struct arena *arena, long number) {
    return text_of(number == GPU_UNTOLD ? "" : arena_printf(arena, "%ld", number));
}

static struct text peers_cell(struct arena *arena, const struct gpu_card *card) {
    struct buffer cell = {.arena = arena};
    size_t refusals = 0;
    for (size_t i = 0; i < card->peer_count; i++) {
        const struct gpu_peer *peer = &card->peers[i];
        if (peer->access == GPU_ACCESS_NO)
            refusals++;
        else
            buffer_printf(&cell, "%s%ld%s%s%s", cell.length ? " " : "", peer->index, *peer->link ? ":" : "",
                          peer->link, peer->access == GPU_ACCESS_YES ? "" : "?");
    }
    return refusals && !cell.length ? text_of("none") : buffer_text(&cell);
}

static void write_card(struct arena *arena, struct table_writer *writer, const struct gpu_card *card) {
    const struct text cells[] = {
        number_cell(arena, card->index),      text_of(card->name),
        number_cell(arena, card->memory_mib), text_of(card->driver),
        text_of(card->compute_capability),    peers_cell(arena, card),
    };
    table_writer_row(writer, cells);
}

/* Slices get no rows, so that the rows can be counted as cards. */
static void note_slices(struct arena *arena, const struct gpu_card *card) {
    struct strings sizes = {0};
    for (size_t i = 0; i < card->slice_count; i++) {
        const struct gpu_slice *slice = &card->slices[i];
        if (*slice->profile)
            strings_add(arena, &sizes, slice->profile);
        else if (slice->memory_mib != GPU_UNTOLD)
            strings_add(arena, &sizes, arena_printf(arena, "%ld MiB", slice->memory_mib));
    }
    note("GPU %.*s is split by MIG%s%s", TEXT_ARGS(number_cell(arena, card->index)),
         sizes.count ? " into " : "", strings_join(arena, sizes, ", "));
}

static void note_what_rows_lack(struct arena *arena, const struct gpu_cards *cards) {
    bool cut = false;
    for (size_t i = 0; i < cards->count; i++) {
        if (cards->items[i].mig) note_slices(arena, &cards->items[i]);
        cut |= gpu_name_is_cut(cards->items[i].name);
    }
    for (const struct gpu_card *card = cards->items; card < cards->items + cards->count; card++)
        if (gpu_is_busy(card))
            note("GPU %.*s is busy, with %ld MiB in use", TEXT_ARGS(number_cell(arena, card->index)),
                 card->used_mib);
    if (cut) note("the names that end in \"...\" were cut; nvidia-smi -L and rocminfo print them whole");
    if (cards->doubt) note("GPUs may be missing: %s", cards->doubt);
}

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct gpu_cards cards = {0};
    int rc = args->operands.count ? gpu_cards_read(arena, args->operands.items[0], &cards, err)
                                  : read_this_machine(arena, &cards, err);
    if (rc < 0) return -1;
    struct strings columns =
        strings_split(arena, "index,name,memory_mib,driver,compute_capability,peers", ',');
    struct table_writer *writer = table_writer_open(arena, args_table_target(args), columns, err);
    if (!writer) return -1;
    for (size_t i = 0; i < cards.count; i++) write_card(arena, writer, &cards.items[i]);
    if (table_writer_close(writer, err) < 0) return -1;
    note_what_rows_lack(arena, &cards);
    return 0;
}

const struct command gpus_command = {
    .name = "gpus",
    .operands = "[FILE]",
    .summary = "list this machine's GPUs, or those in the saved output of a maker's tool",
    .details =
        "FILE holds the output of deviceQuery, nvidia-smi (plain, -L, -q, topo -m, topo -p2p r, or "
        "--query-gpu as CSV with its header), rocminfo, rocm-smi (plain, -a or --json), amd-smi static or "
        "xpu-smi discovery. It may hold several of these from one machine.\n\n"
        "peers lists the cards whose memory a card can reach, each with its link if known, as in 1:NV18. "
        "A question mark means that the listing does not tell whether access works.",
    .example = "qsweep gpus saved-nvidia-smi.txt",
    .options = {table_options},
    .run = run,
};
