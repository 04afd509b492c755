#include "common/readers/names.h"

#include "common/base/text_id.h"

struct strings name_columns(struct arena *arena, const struct text *written, size_t count) {
    struct strings names = {ARENA_NEW(arena, const char *, count), count};
    struct id_map taken = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        if (written[i].length && id_is_new(&taken, text_id(written[i])))
            names.items[i] = text_string(arena, written[i]);
    for (size_t i = 0, number = 2; i < count; i++) {
        if (i == 0 || !text_equal(written[i], written[i - 1])) number = 2;
        for (size_t place = i + 1; !names.items[i];) {
            const char *name = written[i].length ? arena_printf(arena, "%s_%zu", written[i].data, number++)
                                                 : arena_printf(arena, "column_%zu", place++);
            if (id_is_new(&taken, text_id(text_of(name)))) names.items[i] = name;
        }
    }
    return names;
}
