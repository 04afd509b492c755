#include "common/store/digest_cache.h"

#include "common/base/files.h"
#include "common/store/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* A digest is lines of fields: one of the attempt, then "facts" for what follows and a line for each record.
 */
struct cached_digest {
    struct text lines;
    bool is_used;
};

static void add_count(struct buffer *lines, uint64_t count) {
    buffer_append(lines, "\t", 1);
    buffer_add_count(lines, count);
}

static uint64_t next_count(struct text *line) {
    uint64_t count = 0;
    text_to_count(text_cut(line, '\t'), &count);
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

static void parse_digest(struct arena *arena, struct text lines, struct digest *digest) {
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
    digest->records = ARENA_NEW(arena, struct judged_record, most);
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

static void add_item(struct digest_cache *cache, uint64_t key, struct cached_digest item) {
    size_t count = cache->keys.count;
    cache->keys.arena = &cache->arena;
    if (id_map_add(&cache->keys, key) == count) *ARENA_PUSH(&cache->arena, cache->items, count) = item;
}

bool digest_cache_get(struct arena *arena, struct digest_cache *cache, uint64_t key, struct digest *digest) {
    uint32_t position = id_map_find(&cache->keys, key);
    if (position == NO_POSITION) return false;
    cache->items[position].is_used = true;
    parse_digest(arena, cache->items[position].lines, digest);
    return true;
}

void digest_cache_put(struct digest_cache *cache, uint64_t key, const struct digest *digest) {
    if (!digest->attempt->stop_code) return;
    cache->draft.arena = &cache->arena;
    cache->draft.length = 0;
    format_digest(&cache->draft, digest);
    const struct text lines = {text_string(&cache->arena, buffer_text(&cache->draft)), cache->draft.length};
    add_item(cache, key, (struct cached_digest){.lines = lines, .is_used = true});
    cache->added++;
}

void digest_cache_load(struct digest_cache *cache, const char *path, const char *version) {
    struct error err = {0};
    struct text content;
    if (file_read(&cache->arena, path, &content, &err) < 0) error_clear(&err);
    if (!text_is(text_cut(&content, '\n'), version)) return;
    while (content.length) {
        struct text line = text_cut(&content, '\n');
        uint64_t high = next_count(&line), low = next_count(&line), length = next_count(&line);
        if (!length || length > content.length || content.data[length - 1] != '\n') return;
        add_item(cache, high << 32 | low, (struct cached_digest){{content.data, length}, false});
        content = (struct text){content.data + length, content.length - length};
    }
}

static bool write_items(const struct digest_cache *cache, FILE *file, const char *version) {
    fprintf(file, "%s\n", version);
    for (size_t i = 0; i < cache->keys.count; i++) {
        const struct cached_digest *item = &cache->items[i];
        uint64_t key = cache->keys.ids[i];
        if (!item->is_used) continue;
        fprintf(file, "%" PRIu64 "\t%" PRIu64 "\t%zu\n", key >> 32, key & UINT32_MAX, item->lines.length);
        fwrite(item->lines.data, 1, item->lines.length, file);
    }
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
