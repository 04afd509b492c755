/* document.h: one JSON document, which may have many lines, parsed by json-c with its numbers as written. */
#ifndef QSWEEP_READERS_DOCUMENT_H
#define QSWEEP_READERS_DOCUMENT_H

#include "common/readers/lines.h"

#include <json.h>

enum { LARGEST_DOCUMENT_MIB = 256 };

struct document {
    json_tokener *tokener;
    struct buffer line, prepared;
    json_object *root; /* NULL after a fault */
    const char *fault;
    uint64_t offset, first_line; /* where it starts */
    struct clean_line last;      /* only its place */
};

void document_init(struct arena *arena, struct document *document);
void document_free(struct document *document);
/* Parses from the line at hand to the document's end or its fault, and leaves `lines` there. */
bool document_parse(struct document *document, struct lines *lines);

/* The value at a dotted path, or NULL. "." is the root. */
json_object *json_at_path(json_object *root, const char *path);
/* Lists, with ", " between them, the paths of the outermost arrays of objects. Returns their number. */
size_t json_find_arrays(json_object *root, struct buffer *paths, json_object **first);
/* The text of a value that is no object and no array. It lasts as long as the value. */
struct text json_cell(json_object *value);

#endif
