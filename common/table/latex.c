#include "common/table/latex.h"

#include "common/table/number.h"
#include "common/table/utf8.h"

enum { GREEK_MU = 0x3bc };

/* Brackets and stars are in braces because the \\ that ends the row before would take them for its own. */
static const char *const escapes[0x80] = {
    ['#'] = "\\#",
    ['$'] = "\\$",
    ['%'] = "\\%",
    ['&'] = "\\&",
    ['_'] = "\\_",
    ['{'] = "\\{",
    ['}'] = "\\}",
    ['['] = "{[}",
    [']'] = "{]}",
    ['*'] = "{*}",
    ['\\'] = "\\textbackslash{}",
    ['~'] = "\\textasciitilde{}",
    ['^'] = "\\textasciicircum{}",
    ['<'] = "\\textless{}",
    ['>'] = "\\textgreater{}",
    ['|'] = "\\textbar{}",
    ['`'] = "\\textasciigrave{}",
    ['\''] = "\\textquotesingle{}",
    ['"'] = "\\texttt{\\char34}",
    ['\t'] = " ",
    ['\n'] = " ",
    ['\r'] = " ",
};

static bool is_control(uint32_t character) {
    return character < ' ' || (character >= 0x7f && character < 0xa0);
}

/* Adds the first character, and returns its length. */
static size_t add_character(struct buffer *out, struct text rest) {
    uint32_t character;
    size_t length = utf8_decode(rest, &character);
    if (character < COUNT_OF(escapes) && escapes[character])
        buffer_add(out, escapes[character]);
    else if (!length || is_control(character))
        buffer_printf(out, "\\textbackslash{}x%02x", character);
    else if (character == GREEK_MU) /* common in units, and pdfLaTeX has no Greek */
        buffer_add(out, "\\textmu{}");
    else
        buffer_append(out, rest.data, length);
    /* Two of these would become one dash or a quotation mark. */
    if ((character == '-' || character == ',') && rest.length > 1 && rest.data[1] == rest.data[0])
        buffer_add(out, "\\/");
    return length ? length : 1;
}

void latex_add_cell(struct buffer *out, struct text cell) {
    for (size_t i = 0; i < cell.length;)
        i += add_character(out, (struct text){.data = cell.data + i, .length = cell.length - i});
}

void latex_add_header(const struct grid *grid, struct text *rows, struct buffer *out) {
    buffer_add(out, "\\providecommand{\\toprule}{\\hline}\\providecommand{\\midrule}{\\hline}"
                    "\\providecommand{\\bottomrule}{\\hline}%\n{\\def\\qsweeptable{%\n\\begin{tabular}{");
    for (size_t i = 0; i < grid->count; i++) buffer_add(out, grid->holds_text[i] ? "l" : "r");
    buffer_add(out, "}\n\\toprule\n");
    latex_add_row(grid, rows, out);
    buffer_add(out, "\\midrule\n");
}

void latex_add_row(const struct grid *grid, struct text *rows, struct buffer *out) {
    struct text line = text_cut(rows, '\n');
    for (size_t i = 0; i < grid->count; i++) {
        struct text cell = text_cut(&line, '\t');
        double value;
        if (i) buffer_add(out, " & ");
        if (cell.length && cell.data[0] == '-' && number_read_plain(cell, &value)) {
            text_skip(&cell, "-");
            buffer_add(out, "$-$");
        }
        buffer_append(out, cell.data, cell.length);
    }
    buffer_add(out, " \\\\\n");
}

/* Only LaTeX knows the fonts and the page, so it measures the table, and shrinks it in steps until it fits.
 */
void latex_add_end(struct buffer *out) {
    buffer_add(
        out,
        "\\bottomrule\n\\end{tabular}}%\n"
        "% The rest shrinks the table if it is wider than the line.\n"
        "\\sbox0{\\qsweeptable}\\def\\qsweepfit#1{\\ifdim\\wd0>\\linewidth#1\\sbox0{\\qsweeptable}\\fi}%\n"
        "\\qsweepfit{\\setlength\\tabcolsep{3pt}}\\qsweepfit\\small\\qsweepfit\\footnotesize\n"
        "\\ifdefined\\resizebox\\ifdim\\wd0>\\linewidth\\sbox0{\\resizebox{\\linewidth}{!}{\\qsweeptable}}"
        "\\fi\n"
        "\\else\\qsweepfit\\scriptsize\\fi\\usebox0}\n");
}
