#include "common/store/digest_cache.h"

#include "common/base/files.h"
#include "common/store/fields.h"

#include <stdio.h>
#include <unistd.h>

/* An item is a line with its key, in two halves, and the length of its digest. That is lines of fields: one
 * of the attempt, then "facts" for what follows and a line for each record. */
struct cached_digest {
    struct text item;
    bool is_used;
};

static void add_count(struct buffer *lines, uint64_t count) {
    buffer_append(lines, "\t", 1);
    buffer_add_count(lines, count);
}

static uint64_t next_count(struct text *line) {
    uint64_t count = 0;
    text_cut_count(line, '\t', &count);
    return count;
}

static void format_facts(struct buffer *lines, const struct facts *facts) {
    buffer_add(lines, "facts");
    for (const struct fact *fact = facts->items; fact != facts->items + facts->count; fact++) {
        field_add(lines, text_of(fact->name));
        field_add(lines, fact->value);
    }
    buffer_add(lines, "\n");
}

static void format_digest(struct buffer *lines, const struct digest *digest) {
    const struct attempt *attempt = digest->attempt;
    const uint64_t counts[] = {digest->record_count, digest->first_us, digest->last_us, attempt->in_point,
                               attempt->last_row};
    for (size_t i = 0; i < COUNT_OF(counts); i++) add_count(lines, counts[i]);
    field_list_line(lines, "", STRINGS(attempt->stop_code, attempt->stop_reason));
    const struct facts *facts = NULL;
    for (size_t i = 0; i < digest->record_count; i++) {
        const struct judged_record *record = &digest->records[i];
        if (record->facts != facts) format_facts(lines, record->facts);
        facts = record->facts;
        add_count(lines, record->row);
        add_count(lines, record->offset);
        if (record->failure) {
            add_count(lines, record->ending);
            add_count(lines, record->needs_setting);
            field_add(lines, text_of(record->failure));
        }
        buffer_append(lines, "\n", 1);
    }
    if (attempt->facts != facts) format_facts(lines, attempt->facts);
}

static const struct facts *parse_facts(struct arena *arena, struct text line) {
    struct facts *facts = ARENA_NEW(arena, struct facts, 1);
    while (line.length) {
        struct text name = field_next(arena, &line), value = field_next(arena, &line);
        facts_set(arena, facts, name, (struct text){text_string(arena, value), value.length});
    }
    return facts;
}

static void parse_digest(struct arena *arena, struct arena *records, struct text lines,
                         struct digest *digest) {
    struct attempt *attempt = digest->attempt;
    struct text line = text_cut(&lines, '\n');
    text_cut(&line, '\t');
    size_t most = next_count(&line);
    if (most > lines.length) most = lines.length;
    digest->first_us = next_count(&line);
    digest->last_us = next_count(&line);
    attempt->in_point = next_count(&line);
    attempt->last_row = next_count(&line);
    attempt->stop_code = field_next_string(arena, &line);
    attempt->stop_reason = field_next_string(arena, &line);
    attempt->facts = ARENA_NEW(arena, struct facts, 1);
    digest->records = ARENA_NEW(records, struct judged_record, most);
    while (lines.length) {
        line = text_cut(&lines, '\n');
        if (text_cut(&line, '\t').length) {
            attempt->facts = parse_facts(arena, line);
            continue;
        }
        if (digest->record_count == most) return;
        struct judged_record *record = &digest->records[digest->record_count++];
        record->facts = attempt->facts;
        record->row = (uint32_t)next_count(&line);
        record->offset = next_count(&line);
        if (!line.length) continue;
        record->ending = (uint8_t)next_count(&line);
        record->needs_setting = next_count(&line);
        record->failure = field_next_string(arena, &line);
    }
}

void digest_draft_add(struct digest_draft *draft, uint64_t key, const struct digest *digest) {
    if (!digest->attempt->stop_code) return;
    draft->lines.arena = draft->last.arena = &draft->arena;
    draft->last.length = 0;
    format_digest(&draft->last, digest);
    buffer_add_count(&draft->lines, key >> 32);
    add_count(&draft->lines, key & UINT32_MAX);
    add_count(&draft->lines, draft->last.length);
    buffer_append(&draft->lines, "\n", 1);
    buffer_append(&draft->lines, draft->last.data, draft->last.length);
    draft->count++;
}

void digest_cache_take(struct digest_cache *cache, struct digest_draft *draft) {
    if (!draft->count) return;
    struct text lines = buffer_text(&draft->lines);
    *ARENA_PUSH(&cache->arena, cache->drafts, cache->draft_count) = lines;
    cache->added += draft->count;
    arena_adopt(&cache->arena, &draft->arena);
}

static void add_items(struct digest_cache *cache, struct text items, bool is_used) {
    cache->keys.arena = &cache->arena;
    while (items.length) {
        struct text line = text_cut(&items, '\n');
        const char *start = line.data;
        uint64_t high = next_count(&line), low = next_count(&line), length = next_count(&line);
        if (!length || length > items.length || items.data[length - 1] != '\n') return;
        items = (struct text){items.data + length, items.length - length};
        size_t count = cache->keys.count;
        if (id_map_add(&cache->keys, high << 32 | low) != count) continue;
        *ARENA_PUSH(&cache->arena, cache->items, count) =
            (struct cached_digest){.item = {start, (size_t)(items.data - start)}, .is_used = is_used};
    }
}

void digest_cache_index(struct digest_cache *cache) {
    for (size_t i = 0; i < cache->draft_count; i++) add_items(cache, cache->drafts[i], true);
    cache->draft_count = 0;
}

bool digest_cache_get(struct digest_cache *cache, uint64_t key, struct arena *results, struct arena *records,
                      struct digest *digest) {
    uint32_t position = id_map_find(&cache->keys, key);
    if (position == NO_POSITION) return false;
    struct text lines = cache->items[position].item;
    text_cut(&lines, '\n');
    cache->items[position].is_used = true;
    parse_digest(results, records, lines, digest);
    return true;
}

void digest_cache_load(struct digest_cache *cache, const char *path, const char *version) {
    struct error err = {0};
    struct text content;
    if (file_read(&cache->arena, path, &content, &err) < 0) error_clear(&err);
    if (text_is(text_cut(&content, '\n'), version)) add_items(cache, content, false);
}

static bool write_items(const struct digest_cache *cache, FILE *file, const char *version) {
    fprintf(file, "%s\n", version);
    for (size_t i = 0; i < cache->keys.count; i++)
        if (cache->items[i].is_used) fwrite(cache->items[i].item.data, 1, cache->items[i].item.length, file);
    for (size_t i = 0; i < cache->draft_count; i++)
        fwrite(cache->drafts[i].data, 1, cache->drafts[i].length, file);
    return !ferror(file);
}

void digest_cache_save(struct digest_cache *cache, const char *path, const char *version) {
    enum { FEWEST_WORTH_SAVING = 64 };
    if (cache->added < FEWEST_WORTH_SAVING) return;
    const char *staged = arena_printf(&cache->arena, "%s.%ld", path, (long)getpid());
    FILE *file = fopen(staged, "wxe");
    if (!file) return;
    bool is_whole = write_items(cache, file, version);
    if (fclose(file) != 0 || !is_whole || rename(staged, path) != 0) unlink(staged);
}
