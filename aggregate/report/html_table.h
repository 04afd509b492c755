/* html_table.h: a table on a page. It stops once it has used its room, and says so. */
#ifndef QSWEEP_AGGREGATE_REPORT_HTML_TABLE_H
#define QSWEEP_AGGREGATE_REPORT_HTML_TABLE_H

#include "common/base/text.h"

struct html_table {
    struct buffer *out;
    size_t limit, most_rows; /* the length of `out`, and the count, at which rows stop */
    size_t shown, left_out;
};

/* `kind` is its class. The last `numbers` columns hold numbers. `room` is in bytes. */
struct html_table html_table_open(struct buffer *out, const char *kind, struct strings names, size_t numbers,
                                  size_t room);
/* False once there is no room. */
bool html_table_add_row(struct html_table *table);
void html_table_add_text(struct html_table *table, const char *text);
void html_table_add_number(struct html_table *table, double value);
/* `command` lists the rows that were left out. */
void html_table_close(struct html_table *table, const char *command);

#endif
