#include "common/store/digest_cache.h"

#include "common/base/at_most.h"
#include "common/base/files.h"

#include <stdio.h>
#include <unistd.h>

/* It follows the program's version in the first line of a saved cache. */
#define LAYOUT " packed\n"

/* An item is a key, the length of its digest, and that digest. All of it is counts and texts. A count has
 * seven bits in each byte, lowest first, and a text has its length in front. */
struct cached_digest {
    struct text item;
    bool is_used;
};

enum { LONGEST_COUNT = 10, MORE_BYTES = 0x80, END_MARK = '\n' };
/* What follows a record's row and offset. */
enum { HAS_FACTS = 1, HAS_FAILURE = 2 };

static inline void add_count(struct buffer *bytes, uint64_t count) {
    char *at = buffer_reserve(bytes, LONGEST_COUNT);
    for (; count >= MORE_BYTES; count >>= 7) *at++ = (char)(count | MORE_BYTES);
    *at++ = (char)count;
    bytes->length = (size_t)(at - bytes->data);
}

static inline uint64_t next_count(struct text *bytes) {
    uint64_t count = 0;
    for (unsigned shift = 0; bytes->length && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*bytes->data++;
        bytes->length--;
        count |= (uint64_t)(byte & ~MORE_BYTES) << shift;
        if (byte < MORE_BYTES) break;
    }
    return count;
}

static void add_text(struct buffer *bytes, struct text text) {
    add_count(bytes, text.length);
    buffer_append(bytes, text.data, text.length);
}

static struct text next_text(struct text *bytes) {
    uint64_t length = next_count(bytes);
    struct text text = {bytes->data, at_most(length, bytes->length)};
    *bytes = (struct text){text.data + text.length, bytes->length - text.length};
    return text;
}

static void pack_facts(struct buffer *bytes, const struct facts *facts) {
    add_count(bytes, facts->count);
    for (size_t i = 0; i < facts->count; i++) {
        add_text(bytes, text_of(facts->items[i].name));
        add_text(bytes, facts->items[i].value);
    }
}

static const struct facts *unpack_facts(struct arena *arena, struct text *bytes) {
    struct facts *facts = ARENA_NEW(arena, struct facts, 1);
    uint64_t count = next_count(bytes);
    facts->count = at_most(count, bytes->length);
    facts->items = ARENA_NEW(arena, struct fact, facts->count);
    for (size_t i = 0; i < facts->count; i++) {
        struct text name = next_text(bytes);
        struct text value = next_text(bytes);
        facts->items[i] = (struct fact){.name = text_string(arena, name),
                                        .value = {text_string(arena, value), value.length}};
    }
    return facts;
}

static void pack_digest(struct buffer *bytes, const struct digest *digest) {
    const struct attempt *attempt = digest->attempt;
    add_count(bytes, digest->first_us);
    add_count(bytes, digest->last_us - digest->first_us);
    add_count(bytes, digest->record_bytes);
    add_count(bytes, digest->log_bytes);
    add_count(bytes, attempt->in_point);
    add_count(bytes, attempt->last_row);
    add_text(bytes, text_of(attempt->stop_code));
    add_text(bytes, text_of(attempt->stop_reason));
    pack_facts(bytes, attempt->facts);
    add_count(bytes, digest->record_count);
    const struct facts *facts = attempt->facts;
    for (size_t i = 0; i < digest->record_count; i++) {
        const struct judged_record *record = &digest->records[i];
        add_count(bytes, record->row);
        add_count(bytes, record->offset);
        add_count(bytes, (record->facts != facts ? HAS_FACTS : 0) | (record->failure ? HAS_FAILURE : 0));
        if (record->facts != facts) pack_facts(bytes, record->facts);
        facts = record->facts;
        if (!record->failure) continue;
        add_count(bytes, record->ending);
        add_count(bytes, record->needs_setting);
        add_text(bytes, text_of(record->failure));
    }
}

static void unpack_digest(struct arena *arena, struct arena *records, struct text bytes,
                          struct digest *digest) {
    struct attempt *attempt = digest->attempt;
    digest->first_us = next_count(&bytes);
    digest->last_us = digest->first_us + next_count(&bytes);
    digest->record_bytes = next_count(&bytes);
    digest->log_bytes = next_count(&bytes);
    attempt->in_point = next_count(&bytes);
    attempt->last_row = next_count(&bytes);
    attempt->stop_code = text_string(arena, next_text(&bytes));
    attempt->stop_reason = text_string(arena, next_text(&bytes));
    const struct facts *facts = attempt->facts = unpack_facts(arena, &bytes);
    uint64_t count = next_count(&bytes);
    digest->record_count = at_most(count, bytes.length);
    digest->records = ARENA_NEW(records, struct judged_record, digest->record_count);
    for (size_t i = 0; i < digest->record_count; i++) {
        struct judged_record *record = &digest->records[i];
        record->row = (uint32_t)next_count(&bytes);
        record->offset = next_count(&bytes);
        uint64_t follows = next_count(&bytes);
        if (follows & HAS_FACTS) facts = unpack_facts(arena, &bytes);
        record->facts = facts;
        if (!(follows & HAS_FAILURE)) continue;
        record->ending = (uint8_t)next_count(&bytes);
        record->needs_setting = next_count(&bytes);
        record->failure = text_string(arena, next_text(&bytes));
    }
}

void digest_draft_add(struct digest_draft *draft, uint64_t key, const struct digest *digest) {
    if (!digest->attempt->stop_code) return;
    draft->items.arena = draft->last.arena = &draft->arena;
    draft->last.length = 0;
    pack_digest(&draft->last, digest);
    /* It shows that the digest is whole, where a crash has cut the file or filled it with zeros. */
    add_count(&draft->last, END_MARK);
    add_count(&draft->items, key);
    add_text(&draft->items, buffer_text(&draft->last));
    draft->count++;
}

void digest_cache_take(struct digest_cache *cache, struct digest_draft *draft) {
    if (!draft->count) return;
    struct text items = buffer_text(&draft->items);
    *ARENA_PUSH(&cache->arena, cache->drafts, cache->draft_count) = items;
    cache->added += draft->count;
    arena_adopt(&cache->arena, &draft->arena);
}

static void add_items(struct digest_cache *cache, struct text items, bool is_used) {
    cache->keys.arena = &cache->arena;
    while (items.length) {
        const char *start = items.data;
        uint64_t key = next_count(&items);
        uint64_t length = next_count(&items);
        if (!length || length > items.length || items.data[length - 1] != END_MARK) return;
        items = (struct text){items.data + length, items.length - length};
        size_t count = cache->keys.count;
        if (id_map_add(&cache->keys, key) != count) continue;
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
    struct text item = cache->items[position].item;
    next_count(&item);
    cache->items[position].is_used = true;
    unpack_digest(results, records, next_text(&item), digest);
    return true;
}

void digest_cache_load(struct digest_cache *cache, const char *path, const char *version) {
    struct error err = {0};
    struct text content;
    if (file_read(&cache->arena, path, &content, &err) < 0) error_clear(&err);
    if (text_skip(&content, version) && text_skip(&content, LAYOUT)) add_items(cache, content, false);
}

static bool write_items(const struct digest_cache *cache, FILE *file, const char *version) {
    fprintf(file, "%s" LAYOUT, version);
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
