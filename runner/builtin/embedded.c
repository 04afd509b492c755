#include "runner/builtin/embedded.h"

const struct text *embedded_find(const char *path) {
    for (size_t i = 0; i < embedded_file_count; i++)
        if (same(embedded_files[i].path, path)) return &embedded_files[i].content;
    return NULL;
}
