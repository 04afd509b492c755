#include "aggregate/report/html_table.h"

#include "aggregate/report/markup.h"
#include "aggregate/views/summary_writer.h"

struct html_table html_table_open(struct buffer *out, const char *kind, struct strings names, size_t numbers,
                                  size_t room) {
    struct html_table table = {.out = out, .limit = out->length + room, .most_rows = SIZE_MAX};
    buffer_printf(out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"%s\"><thead><tr>", kind);
    for (size_t i = 0; i < names.count; i++)
        markup_between(out, i + numbers < names.count ? "<th>" : "<th class=n>", names.items[i], "");
    buffer_add(out, "\n<tbody>");
    return table;
}

bool html_table_add_row(struct html_table *table) {
    if (table->out->length >= table->limit || table->shown == table->most_rows) {
        table->left_out++;
        return false;
    }
    buffer_add(table->out, "\n<tr>");
    table->shown++;
    return true;
}

void html_table_add_text(struct html_table *table, const char *text) {
    markup_between(table->out, "<td>", text, "");
}

void html_table_add_number(struct html_table *table, double value) {
    char space[NUMBER_SIZE];
    buffer_printf(table->out, "<td class=n>%.*s", TEXT_ARGS(summary_writer_rounded(value, space)));
}

void html_table_close(struct html_table *table, const char *command) {
    buffer_add(table->out, "\n</table></div>\n");
    if (!table->left_out) return;
    buffer_printf(table->out, "<p class=\"omitted\">Left out: the last %zu of %zu rows. ", table->left_out,
                  table->shown + table->left_out);
    markup_between(table->out, "<code>", command, "</code> lists all.</p>\n");
}
