#include "common/readers/text/titles.h"

#include "common/table/number.h"

void titles_clear(struct titles *titles) {
    if (!titles->first_count && !titles->current.count && !titles->has_context) return;
    arena_free(&titles->arena);
    *titles = (struct titles){0};
}

/* Two lines that differ in a number make the best context, and the upper ones say most. */
static void choose_pair(const struct title *title, const struct title *first, struct line_place *own,
                        struct line_place *earlier) {
    for (size_t i = 0; i < title->count; i++) {
        for (size_t j = 0; j < first->count; j++) {
            if (title->kinds[i] != first->kinds[j] || title->ids[i] == first->ids[j]) continue;
            *own = title->places[i];
            *earlier = first->places[j];
        }
    }
}

void titles_add_line(struct titles *titles, const struct clean_line *line) {
    struct title *title = &titles->current;
    if (titles->paragraph_has_ended) title->count = 0;
    titles->paragraph_has_ended = false;
    for (size_t i = TITLE_LINES - 1; i > 0; i--) title->places[i] = title->places[i - 1];
    title->places[0] = (struct line_place){line->offset, line->number};
    title->count += title->count < TITLE_LINES;
}

static void read_title(struct title *title, struct cutter *cutter) {
    for (size_t i = title->count; i-- > 0;) {
        struct text text = text_trim(line_at(cutter, title->places[i]).text), kind = {text.data, 0};
        while (kind.length < text.length && !is_digit(text.data[kind.length])) kind.length++;
        title->ids[i] = text_id(text);
        title->kinds[i] = text_id(kind);
    }
}

bool titles_take_context(struct titles *titles, const struct patterns *contexts,
                         const struct clean_line *line) {
    bool has_match = false;
    for (size_t i = 0; i < contexts->count; i++) {
        if (!pattern_matches(contexts->items[i], line->text)) continue;
        titles->context_ids[i % MOST_CONTEXTS] = text_id(pattern_group(contexts->items[i], line->text, 0));
        has_match = titles->has_context = titles->is_context_new = true;
        titles->context_place = (struct line_place){line->offset, line->number};
    }
    return has_match;
}

bool titles_agree(struct titles *titles, struct cutter *cutter, struct line_place *own,
                  struct line_place *earlier) {
    struct title title = titles->current;
    titles->current.count = 0;
    /* A title that the pattern misses must not leave its block with the value of the block above. */
    if (titles->last_had_context && !titles->is_context_new && title.count > titles->last_count) {
        *own = title.places[title.count - 1];
        *earlier = titles->context_place;
        return false;
    }
    titles->last_had_context = titles->is_context_new;
    titles->last_count = title.count;
    titles->is_context_new = false;
    if (!title.count) return true;
    read_title(&title, cutter);
    titles->contexts.arena = &titles->arena;
    uint64_t context = text_id((struct text){(const char *)titles->context_ids, sizeof titles->context_ids});
    uint32_t position = id_map_add(&titles->contexts, context);
    if (position == titles->first_count)
        *ARENA_PUSH(&titles->arena, titles->firsts, titles->first_count) = title;
    const struct title *first = &titles->firsts[position];
    for (size_t i = 0; i < title.count && i < first->count; i++) {
        if (title.ids[i] == first->ids[i]) continue;
        *own = title.places[i];
        *earlier = first->places[i];
        choose_pair(&title, first, own, earlier);
        return false;
    }
    return true;
}
