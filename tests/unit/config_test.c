#include "runner/builtin/embedded.h"
#include "runner/config/site.h"
#include "runner/config/sweep.h"
#include "tests/unit/unit.h"

static struct arena arena;

/* As a row of a schema, or as a field that it sets. */
static bool lua_declares(const char *word) {
    const char *forms[] = {arena_printf(&arena, "key = \"%s\"", word), arena_printf(&arena, " %s = ", word),
                           arena_printf(&arena, ".%s = ", word), arena_printf(&arena, ".%s, ", word),
                           arena_printf(&arena, ".%s =\n", word)};
    for (const struct embedded_file *file = embedded_files; file < embedded_files + embedded_file_count;
         file++)
        for (size_t i = 0; i < COUNT_OF(forms) && strncmp(file->path, "lua/", 4) == 0; i++)
            if (strstr(file->content.data, forms[i])) return true;
    return false;
}

static void check_declared(const struct config_field *fields) {
    for (const struct config_field *field = fields; field->key; field++) {
        struct strings words = strings_split(&arena, field->key, '.');
        for (size_t i = 0; i < words.count; i++) {
            if (!lua_declares(words.items[i])) printf("# no Lua file sets %s\n", field->key);
            CHECK(lua_declares(words.items[i]));
        }
    }
}

static void c_reads_no_key_that_lua_does_not_set(void) {
    CHECK(!lua_declares("max_jbos"));
    check_declared(site_fields);
    check_declared(sweep_fields);
    check_declared(resources_fields);
    for (const struct reading_key *key = reading_keys; key->name; key++) {
        struct text name = text_of(key->name);
        text_skip(&name, "layout_");
        CHECK(lua_declares(name.data));
    }
}

int main(void) {
    RUN(c_reads_no_key_that_lua_does_not_set);
    arena_free(&arena);
    return unit_finish();
}
