#include "common/readers/window.h"

#include <errno.h>
#include <unistd.h>

/* Reads start short and grow, since often only a header or one record is wanted. */
enum { FIRST_READ = 16 * 1024, USUAL_CAPACITY = 128 * 1024, LARGEST_CAPACITY = LONGEST_LINE_MIB << 20 };

void window_open(struct window *window, struct source source) {
    *window = (struct window){
        .arena = window->arena, .source = source, .data = window->data, .capacity = window->capacity};
}

static size_t read_source(struct window *window, size_t wanted) {
    const struct source *source = &window->source;
    uint64_t position = window->start + window->length;
    char *into = window->data + window->length;
    if (position >= source->length) return 0;
    if (wanted > source->length - position) wanted = source->length - position;
    if (source->data) {
        memcpy(into, source->data + position, wanted);
        return wanted;
    }
    ssize_t got;
    do got = pread(source->descriptor, into, wanted, (off_t)(source->offset + position));
    while (got < 0 && errno == EINTR);
    if (got < 0) window->failure = errno;
    if (got == 0 && source->length != UNKNOWN_LENGTH) window->failure = ENODATA;
    return got < 0 ? 0 : (size_t)got;
}

static void enlarge(struct window *window) {
    size_t before = window->capacity, after = before ? 2 * before : USUAL_CAPACITY;
    char *data = arena_alloc(window->arena, after + WINDOW_SLACK);
    if (before) memcpy(data, window->data, before);
    window->data = data;
    window->capacity = after;
}

/* Saves the read that would only find the end. A network file system may cut a read short, but at a page. */
static bool ends_like_a_file(const struct window *window) {
    return window->source.length == UNKNOWN_LENGTH && window->data[window->length - 1] == '\n' &&
           (window->start + window->length) % 512 != 0;
}

bool window_advance(struct window *window, uint64_t offset) {
    uint64_t dropped = offset - window->start;
    if (dropped <= window->length && window->at_end) return false;
    size_t kept = dropped <= window->length ? window->length - dropped : 0;
    if (kept == LARGEST_CAPACITY) return false;
    if (dropped > window->length + window->step || !window->step) window->step = FIRST_READ;
    if (kept == window->capacity) enlarge(window);
    /* Where there is room, what has been passed stays, since the caller may come back to it. */
    if (dropped > window->length || window->length > window->capacity / 2) {
        if (kept) memmove(window->data, window->data + dropped, kept);
        window->start = offset;
        window->length = kept;
    }
    size_t room = window->capacity - window->length;
    size_t wanted = window->step < room ? window->step : room, got = read_source(window, wanted);
    if (window->step < window->capacity) window->step *= 2;
    window->length += got;
    window->at_end = got == 0 || (got < wanted && ends_like_a_file(window)) ||
                     window->start + window->length >= window->source.length;
    window->data[window->length] = '\n';
    return got > 0;
}

/* Looks in short steps, or a file with only one kind of line end would be searched to its end each time. */
static size_t line_length(struct text view) {
    for (size_t at = 0; at < view.length; at += 256) {
        size_t step = view.length - at < 256 ? view.length - at : 256;
        const char *from = view.data + at, *feed = memchr(from, '\n', step);
        const char *end = memchr(from, '\r', feed ? (size_t)(feed - from) : step);
        if (end || feed) return (size_t)((end ? end : feed) - view.data);
    }
    return view.length;
}

bool window_line(struct window *window, uint64_t offset, struct line *line) {
    struct text view = window_from(window, offset);
    if (!view.length) return false;
    size_t length = line_length(view);
    for (bool more = true; more && length + (view.data[length] == '\r') >= view.length;) {
        more = window_advance(window, offset);
        view = window_from(window, offset);
        length = line_length(view);
    }
    bool ended = length < view.length;
    bool is_pair = length + 1 < view.length && view.data[length] == '\r' && view.data[length + 1] == '\n';
    *line = (struct line){.text = {view.data, length},
                          .next = offset + length + ended + is_pair,
                          .ended = ended,
                          .too_long = length == LARGEST_CAPACITY};
    return true;
}
