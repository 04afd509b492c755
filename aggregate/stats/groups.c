#include "aggregate/stats/groups.h"

enum { WORD = 16 };
typedef uint64_t word __attribute__((vector_size(WORD)));

/* A key has the number of the set of metrics, and a mark for each column. A_TAG is followed by the tag and a
 * NUL, which no cell holds. USUAL_TAG + n stands for n + 1 columns. Then, aligned, come the cells of the
 * columns that are IN_ROW, each filled up with NULs to whole words, so that keys are built, hashed and
 * compared a word at a time. */
enum key_mark { IN_ROW = 1, A_TAG, USUAL_TAG, LAST_MARK = 127 };

static size_t aligned(size_t length) {
    return (length + 7) / 8 * 8;
}

/* A column to group by. */
struct group_column {
    const struct text *tag; /* in the cursor; NULL for a cell of the row */
    struct text usual;      /* the tag that the first part had */
};

/* Small, so that the table stays in the processor's cache. */
struct group_slot {
    uint32_t hash;
    uint32_t number; /* the group's place in the list, plus 1; 0 in a free slot */
};

static inline word word_at(const void *bytes) {
    word value;
    memcpy(&value, bytes, WORD);
    return value;
}

static inline uint64_t hash_words(uint64_t hash, const char *from, const char *end) {
    for (; from < end; from += WORD) {
        word next = word_at(from);
        hash = (hash ^ next[0]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
        hash = (hash ^ next[1]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static void start_groups(struct groups *groups) {
    groups->columns = ARENA_NEW(groups->arena, struct group_column, groups->by.count);
    groups->cells = ARENA_NEW(groups->arena, size_t, groups->by.count);
    groups->key.arena = groups->slab.arena = groups->arena;
    groups->key_slab.arena = &groups->key_arena;
}

static void bind_columns(struct groups *groups, struct cursor *cursor) {
    static const struct text no_tag = {"", 0};
    if (!groups->columns) start_groups(groups);
    groups->shape = cursor->shape;
    groups->cell_count = 0;
    size_t first = SIZE_MAX, end = 0;
    for (size_t i = 0; i < groups->by.count; i++) {
        struct group_column *column = &groups->columns[i];
        struct binding binding = cursor_bind(cursor, groups->by.items[i]);
        column->tag = binding.kind == BOUND_TO_TAG ? &cursor->tags[binding.position] : &no_tag;
        /* Most tags are the same in every part, and need no room in a key. */
        if (!column->usual.data) column->usual = text_of(text_string(groups->arena, *column->tag));
        if (binding.kind != BOUND_TO_CELL) continue;
        column->tag = NULL;
        groups->cells[groups->cell_count++] = binding.position;
        if (binding.position < first) first = binding.position;
        if (binding.position >= end) end = binding.position + 1;
    }
    bool are_neighbours = groups->cell_count && end - first == groups->cell_count;
    groups->span = are_neighbours ? (struct key_span){.first = first, .end = end} : (struct key_span){0};
}

static inline uint32_t four_at(const char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* Tags are short, so this is faster than a call of memcmp. */
static inline bool tags_equal(struct text a, struct text b) {
    size_t length = a.length;
    if (length != b.length || !length) return length == b.length;
    if (length < 4)
        return a.data[0] == b.data[0] && a.data[length / 2] == b.data[length / 2] &&
               a.data[length - 1] == b.data[length - 1];
    for (size_t at = 0; at + 4 < length; at += 4)
        if (four_at(a.data + at) != four_at(b.data + at)) return false;
    return four_at(a.data + length - 4) == four_at(b.data + length - 4);
}

static void write_tags(struct groups *groups, uint32_t metric_set) {
    const struct group_column *column = groups->columns, *end = column + groups->by.count;
    struct buffer *key = &groups->key;
    size_t spare = sizeof metric_set + 2 * groups->by.count + WORD; /* for all but the tags' own bytes */
    key->length = 0;
    char *to = mempcpy(buffer_reserve(key, spare), &metric_set, sizeof metric_set);
    for (int usual_run = 0; column < end; column++) {
        if (column->tag && tags_equal(*column->tag, column->usual)) {
            if (USUAL_TAG + usual_run > LAST_MARK) usual_run = 0;
            if (!usual_run) to++;
            to[-1] = (char)(USUAL_TAG + usual_run++);
            continue;
        }
        usual_run = 0;
        *to++ = column->tag ? A_TAG : IN_ROW;
        if (!column->tag) continue;
        struct text tag = *column->tag;
        key->length = (size_t)(to - key->data);
        to = buffer_reserve(key, tag.length + spare);
        for (size_t i = 0; i < tag.length && tag.data[i]; i++) *to++ = tag.data[i];
        *to++ = '\0';
    }
    memset(to, 0, WORD);
    key->length = aligned((size_t)(to - key->data));
}

void groups_enter(struct groups *groups, struct cursor *cursor, uint32_t metric_set) {
    if (groups->shape != cursor->shape) bind_columns(groups, cursor);
    write_tags(groups, metric_set);
    groups->tags_hash = hash_words(0, groups->key.data, groups->key.data + groups->key.length);
    groups->last = NULL;
    groups->span.mask = 0;
    /* Where the tags are all of the key, its slot is fetched ahead of the first row. */
    if (groups->slots) __builtin_prefetch(&groups->slots[groups->tags_hash & (groups->slot_count - 1)]);
}

static struct group_slot *find_slot(const struct groups *groups, uint32_t hash, struct text key) {
    for (size_t i = hash;; i++) {
        struct group_slot *slot = &groups->slots[i & (groups->slot_count - 1)];
        if (!slot->number) return slot;
        if (slot->hash != hash) continue;
        const struct group *group = groups->list[slot->number - 1];
        __builtin_prefetch(group->values);
        if (text_equal((struct text){group->key, group->key_length}, key)) return slot;
    }
}

static void add_slots(struct groups *groups) {
    const struct group_slot *old = groups->slots;
    struct arena old_arena = groups->slot_arena;
    size_t before = groups->slot_count;
    groups->slot_count = before ? 2 * before : 256;
    groups->slot_arena = (struct arena){0};
    groups->slots = ARENA_NEW(&groups->slot_arena, struct group_slot, groups->slot_count);
    /* Fresh pages that are read before they are written cost two faults, and stop the other threads. */
    explicit_bzero(groups->slots, groups->slot_count * sizeof *groups->slots);
    for (size_t i = 0; i < before; i++)
        if (old[i].number) *find_slot(groups, old[i].hash, (struct text){"", SIZE_MAX}) = old[i];
    arena_free(&old_arena);
}

static __attribute__((noinline)) struct group *look_up(struct groups *groups, struct text key) {
    if (groups->count >= groups->slot_count / 4 * 3) add_slots(groups);
    uint32_t hash =
        (uint32_t)hash_words(groups->tags_hash, key.data + groups->key.length, key.data + key.length);
    struct group_slot *slot = find_slot(groups, hash, key);
    if (slot->number) return groups->list[slot->number - 1];
    struct group *group = slab_take(&groups->key_slab, sizeof *group + key.length);
    group->first_part = group->last_part = NO_PART;
    group->key_length = (uint32_t)key.length;
    memcpy(group->key, key.data, key.length);
    *ARENA_PUSH(&groups->key_arena, groups->list, groups->count) = group;
    *slot = (struct group_slot){.hash = hash, .number = (uint32_t)groups->count};
    return group;
}

/* Returns the bits in which the new word differs from the one that it replaces. */
static inline word replace_word(char *place, word value) {
    word before = word_at(place);
    memcpy(place, &value, WORD);
    return before ^ value;
}

static void keep_span(struct key_span *span, const struct table_row *row) {
    span->mask = 0;
    if (!span->end || row->cells) return;
    span->length = (size_t)(row->starts[span->end] - row->starts[span->first] - 1);
    if (span->length >= sizeof span->bytes) return;
    span->mask = (1U << span->length) - 1;
    memcpy(span->bytes, row->data + row->starts[span->first], sizeof span->bytes);
}

struct group *groups_find_by_key(struct groups *groups, const struct table_row *row) {
    static const uint64_t masks[4] = {UINT64_MAX, UINT64_MAX};
    struct buffer *key = &groups->key;
    keep_span(&groups->span, row);
    size_t room = row->length + WORD * groups->cell_count;
    for (size_t i = 0; !row->length && i < groups->cell_count; i++)
        room += row_cell(row, groups->cells[i]).length;
    if (key->capacity - key->length <= room) {
        buffer_reserve(key, room);
        groups->last = NULL;
    }
    /* The buffer still has the last row's key, and rows mostly come in runs of one group. */
    char *to = key->data + key->length;
    word differences = {!groups->last};
    const struct table_row own = {.data = row->data, .starts = row->starts, .cells = row->cells};
    for (const size_t *column = groups->cells, *end = column + groups->cell_count; column < end; column++) {
        struct text cell = row_cell(&own, *column);
        for (; __builtin_expect(cell.length >= WORD, 0); cell.data += WORD, cell.length -= WORD, to += WORD)
            differences |= replace_word(to, word_at(cell.data));
        differences |=
            replace_word(to, word_at(cell.data) & word_at((const char *)masks + WORD - cell.length));
        to += WORD;
    }
    if (!(differences[0] | differences[1])) return groups->last;
    return groups->last = look_up(groups, (struct text){key->data, (size_t)(to - key->data)});
}

void group_cells(const struct groups *groups, const struct group *group, struct text *cells) {
    size_t at = sizeof group->metric_set;
    for (size_t i = 0; i < groups->by.count;) {
        int mark = (unsigned char)group->key[at++];
        if (mark == IN_ROW) cells[i++] = (struct text){NULL, 0};
        if (mark == A_TAG) {
            cells[i] = text_of(group->key + at);
            at += cells[i++].length + 1;
        }
        for (; mark >= USUAL_TAG; mark--, i++) cells[i] = groups->columns[i].usual;
    }
    at = aligned(at);
    for (size_t i = 0; i < groups->by.count; i++) {
        if (cells[i].data) continue;
        cells[i] = text_of(group->key + at);
        at += (cells[i].length / WORD + 1) * WORD;
    }
}

void groups_seal(struct groups *groups) {
    arena_free(&groups->slot_arena);
}

void groups_release(struct groups *groups) {
    groups_seal(groups);
    arena_free(&groups->key_arena);
    groups->list = NULL;
    groups->count = 0;
}
