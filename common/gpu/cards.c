#include "common/gpu/cards.h"

#include "common/base/files.h"
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

enum { LONGEST_QUOTE = 200 };

/* CSV comes last, since it is the least strict about what a line of its own looks like. */
static bool (*const formats[])(struct gpu_reader *, struct text) = {
    gpu_read_xpu_smi,      gpu_read_table,    gpu_read_list,     gpu_read_log,     gpu_read_matrix,
    gpu_read_device_query, gpu_read_rocminfo, gpu_read_rocm_smi, gpu_read_amd_smi, gpu_read_csv,
};

static const char lost_card[] = "Unable to determine the device handle";
static const char cuda_failure[] = "cudaGetDeviceCount returned";
static const char *const failures[] = {
    lost_card,
    cuda_failure,
    "NVIDIA-SMI has failed",
    "NVIDIA-SMI couldn't",
    "Failed to initialize NVML",
    "No devices were found",
    "No devices found",
    "is not a valid field to query",
    "There are no available device(s)",
    "ROCk module is NOT",
    "Unable to open /dev/kfd",
    "Driver not initialized",
    "No device discovered",
    "Level Zero Initialization Error",
    "-smi: command not found",
    "-smi: not found",
    "rocminfo: command not found",
    "gave no answer",
};

static struct text quote(struct text line) {
    line = text_trim(line);
    if (line.length > LONGEST_QUOTE) line.length = LONGEST_QUOTE;
    return line;
}

static int explain_absence(struct text listing, struct error *err) {
    if (!text_trim(listing).length) return error_set(err, "no GPU: the listing is empty");
    if (memchr(listing.data, '\0', listing.length))
        return error_set(err, "no GPU: this is binary or UTF-16; save the listing as UTF-8 text");
    for (size_t number = 1; listing.length; number++) {
        struct text line = quote(text_cut(&listing, '\n'));
        if (scan_has(line, cuda_failure)) {
            struct text reason = quote(text_cut(&listing, '\n'));
            return error_set(err, "no GPU: line %zu: %.*s %.*s", number, TEXT_ARGS(line), TEXT_ARGS(reason));
        }
        for (size_t i = 0; i < COUNT_OF(failures); i++)
            if (scan_has(line, failures[i]))
                return error_set(err, "no GPU: line %zu: %.*s", number, TEXT_ARGS(line));
    }
    return error_set(
        err,
        "no GPU: expected the output of deviceQuery, nvidia-smi (plain, -L, -q, topo -m, "
        "or --query-gpu as CSV with its header), rocminfo, rocm-smi, amd-smi static or xpu-smi discovery");
}

static void read_line(struct gpu_reader *reader, struct text line) {
    struct text rest = line;
    if (text_skip(&rest, "GPUs on the node:")) { /* written by templates/probes */
        reader->on_node = scan_number(&rest);
        return;
    }
    if (text_skip(&rest, lost_card)) {
        reader->doubt = arena_printf(reader->arena, "line %zu: %.*s", reader->line, TEXT_ARGS(quote(line)));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i](reader, line)) return;
}

int gpu_cards_parse(struct arena *arena, struct text listing, struct gpu_cards *cards, struct error *err) {
    struct gpu_reader reader = {.arena = arena};
    text_skip(&listing, "\xEF\xBB\xBF");
    char line_end = scan_has(listing, "\n") ? '\n' : '\r';
    for (struct text rest = listing; rest.length;) {
        struct text line = text_trim(text_cut(&rest, line_end));
        reader.line++;
        if (line.length) read_line(&reader, line);
    }
    if (gpu_merge(&reader, cards, err) < 0) return -1;
    return cards->count ? 0 : explain_absence(listing, err);
}

int gpu_cards_read(struct arena *arena, const char *path, struct gpu_cards *cards, struct error *err) {
    struct text listing;
    if (file_read(arena, path, &listing, err) < 0) return -1;
    return gpu_cards_parse(arena, listing, cards, err) < 0 ? error_prefix(err, "%s", path) : 0;
}
