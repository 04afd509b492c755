#include "common/readers/text/titles.h"

#include "common/base/at_most.h"
#include "common/table/number.h"

#include <ctype.h>

void titles_clear(struct titles *titles) {
    if (!titles->first_count && !titles->current.count && !titles->has_context) return;
    arena_free(&titles->arena);
    *titles = (struct titles){0};
}

static bool has_line(const struct title *title, uint64_t id) {
    for (size_t i = 0; i < at_most(title->count, TITLE_LINES); i++)
        if (title->ids[i] == id) return true;
    return false;
}

/* Two lines of one kind make the best context, and the upper ones say most. */
static void choose_pair(const struct title *title, const struct title *first, struct line_place *own,
                        struct line_place *earlier) {
    for (size_t i = 0; i < at_most(title->count, TITLE_LINES); i++) {
        for (size_t j = 0; j < at_most(first->count, TITLE_LINES); j++) {
            if (title->kinds[i] != first->kinds[j] || has_line(first, title->ids[i]) ||
                has_line(title, first->ids[j]))
                continue;
            *own = title->places[i];
            *earlier = first->places[j];
        }
    }
}

bool holds_results(struct text line) {
    size_t fractions = 0;
    for (size_t i = 0; i + 2 < line.length; i++)
        fractions += line.data[i + 1] == '.' && is_digit(line.data[i]) && is_digit(line.data[i + 2]);
    return fractions > 1;
}

static bool has_word(struct text line) {
    for (size_t i = 1; i < line.length; i++)
        if (isalpha((unsigned char)line.data[i]) && isalpha((unsigned char)line.data[i - 1])) return true;
    return false;
}

void titles_add_line(struct titles *titles, const struct clean_line *line) {
    if (!has_word(line->text) && holds_results(line->text)) return;
    struct title *title = &titles->current;
    if (titles->paragraph_has_ended) title->count = 0;
    titles->paragraph_has_ended = false;
    size_t moved = title->count++ < TITLE_LINES ? TITLE_LINES - 1 : LOWEST_LINES - 1;
    for (size_t i = moved; i > 0; i--) title->places[i] = title->places[i - 1];
    title->places[0] = line_place_of(line);
}

static uint64_t kind_of(struct text line) {
    struct hash hash = hash_start();
    bool in_word = false;
    for (const char *at = line.data; at < line.data + line.length; at++) {
        if (in_word && !isalpha((unsigned char)*at)) break;
        in_word = isalpha((unsigned char)*at);
        if (!is_digit(*at) && *at != ' ') hash_bytes(&hash, at, 1);
    }
    return hash_end(hash);
}

static void read_title(struct title *title, struct cutter *cutter) {
    for (size_t i = at_most(title->count, TITLE_LINES); i-- > 0;) {
        struct text text = text_trim(line_at(cutter, title->places[i]).text);
        title->ids[i] = text_id(text);
        title->kinds[i] = kind_of(text);
    }
}

bool titles_start_alike(const struct titles *titles, struct text line) {
    line = text_trim(line);
    return titles->first_count && line.length && !is_digit(*line.data) &&
           kind_of(line) == titles->firsts->kinds[0];
}

bool titles_take_context(struct titles *titles, const struct patterns *contexts,
                         const struct clean_line *line) {
    bool has_match = false;
    for (size_t i = 0; i < contexts->count; i++) {
        if (!pattern_matches(contexts->items[i], line->text)) continue;
        uint64_t id = text_id(pattern_group(contexts->items[i], line->text, 0));
        size_t slot = i % MOST_CONTEXTS;
        titles->has_lost_context |= titles->matched >> slot & 1 && titles->context_ids[slot] != id;
        titles->matched |= (uint32_t)1 << slot;
        titles->context_ids[slot] = id;
        has_match = titles->has_context = titles->is_context_new = true;
        titles->context_place = line_place_of(line);
    }
    return has_match;
}

bool titles_agree(struct titles *titles, struct cutter *cutter, struct line_place *own,
                  struct line_place *earlier) {
    size_t count = titles->current.count, lowest = at_most(count, LOWEST_LINES);
    titles->current.count = 0;
    /* A title that the pattern misses must not leave its block with the value of the block above. */
    if (titles->last_had_context && !titles->is_context_new && lowest > titles->last_count) {
        *own = titles->current.places[lowest - 1];
        *earlier = titles->context_place;
        return false;
    }
    titles->last_had_context = titles->is_context_new;
    titles->last_count = lowest;
    titles->is_context_new = false;
    if (!count) return true;
    struct title title = titles->current;
    title.count = count;
    read_title(&title, cutter);
    titles->contexts.arena = &titles->arena;
    uint64_t context = text_id((struct text){(const char *)titles->context_ids, sizeof titles->context_ids});
    uint32_t position = id_map_add(&titles->contexts, context);
    if (position == titles->first_count)
        *ARENA_PUSH(&titles->arena, titles->firsts, titles->first_count) = title;
    const struct title *first = &titles->firsts[position];
    /* The first block often has a banner above its title, so first lines count only in titles of one length.
     */
    size_t compared =
        title.count == first->count ? at_most(title.count, TITLE_LINES) : at_most(first->count, lowest);
    for (size_t i = 0; i < compared; i++) {
        if (title.ids[i] == first->ids[i]) continue;
        *own = title.places[i];
        *earlier = first->places[i];
        choose_pair(&title, first, own, earlier);
        return false;
    }
    return true;
}
