/* fields.h: the store's lines of tab-separated fields, with \t, \n, \r and \\ escaped. */
#ifndef QSWEEP_STORE_FIELDS_H
#define QSWEEP_STORE_FIELDS_H

#include "common/base/text.h"

/* Appends a tab and the escaped value. */
void field_add(struct buffer *line, struct text value);
/* Appends a whole line: the key and one value, or the key and a list. */
void field_line(struct buffer *lines, const char *key, const char *value);
void field_list_line(struct buffer *lines, const char *key, struct strings values);

/* Takes the next field off `line`. It is copied to `arena` only if it holds an escape. */
struct text field_next(struct arena *arena, struct text *line);
const char *field_next_string(struct arena *arena, struct text *line);
/* The value of the first line with this key, or "". */
const char *field_lookup(struct arena *arena, struct text lines, const char *key);

#endif
