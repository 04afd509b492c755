/* Writes known rows in many shapes among logs and footers. Each result is exact or refused; none is wrong.
 * Arguments: the number of outputs, and a seed. */
#include "common/readers/reader.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { MOST_ROWS = 12, WIDEST = 6, CELL = 40 };
enum style {
    COMMAS,
    SPACED_COMMAS,
    QUOTED,
    SEMICOLONS,
    TABS,
    BARS,
    RIGHT,
    LEFT,
    ONE_BLANK,
    JSON_LINES,
    STYLES
};

struct sample {
    enum style style;
    size_t width, rows;
    char cells[MOST_ROWS + 1][WIDEST][CELL]; /* the header first */
    bool has_labels;                         /* words in the first column */
    const char *rank, *line_end;
    struct buffer text;
};

static bool one_in(size_t count) {
    return random_below(count) == 0;
}

static bool is_aligned(const struct sample *sample) {
    return sample->style == RIGHT || sample->style == LEFT;
}

static void make_value(const struct sample *sample, size_t kind, char *cell) {
    static const char *const gaps[] = {"N/A", "nan", "FAILED", "-", "inf", "******"};
    double value = random_fraction() * 1000;
    if (one_in(25))
        snprintf(cell, CELL, "%s",
                 sample->style != ONE_BLANK && sample->width > 3 && one_in(2) ? "" : RANDOM_ITEM(gaps));
    else
        snprintf(cell, CELL, (const char *[]){"%.2f", "%.0f", "%.3e", "-%.1f", "%.4fD+00"}[kind], value);
}

static void make_cells(struct sample *sample) {
    static const char *const names[] = {"time", "bw",  "gflops", "iters", "max_us",
                                        "MB/s", "err", "t(s)",   "Rate"};
    static const char *const labels[] = {"copy", "scale", "add",        "triad",    "dot",
                                         "sum",  "max",   "gemm_nn",    "fft3d",    "BM_sort/64",
                                         "spmv", "read",  "vector add", "File open"};
    static const char *const sizes[] = {"128", "256", "512", "1K", "2K", "4K",
                                        "1M",  "2M",  "4M",  "8M", "1G", "2G"};
    bool has_sizes = one_in(3);
    size_t first_name = random_below(COUNT_OF(names)), first_label = random_below(COUNT_OF(labels));
    size_t label_count = COUNT_OF(labels) - (sample->style == ONE_BLANK ? 2 : 0);
    snprintf(sample->cells[0][0], CELL, "%s", sample->has_labels ? "kernel" : "size");
    for (size_t row = 1; row <= sample->rows; row++) {
        if (sample->has_labels || has_sizes)
            snprintf(sample->cells[row][0], CELL, "%s",
                     sample->has_labels ? labels[(first_label + row) % label_count] : sizes[row - 1]);
        else
            snprintf(sample->cells[row][0], CELL, "%zu", (size_t)1 << row);
    }
    for (size_t column = 1; column < sample->width; column++) {
        size_t kind = random_below(5);
        snprintf(sample->cells[0][column], CELL, "%s", names[(first_name + column) % COUNT_OF(names)]);
        for (size_t row = 1; row <= sample->rows; row++) make_value(sample, kind, sample->cells[row][column]);
    }
}

static void add_line(struct sample *sample, const char *line) {
    buffer_printf(&sample->text, "%s%s%s", sample->rank, line, sample->line_end);
}

static void add_cells(struct sample *sample, char cells[WIDEST][CELL], size_t width, bool is_header) {
    static const char *const firsts[] = {"%s",        "%s",   "\"%s\"", "%s", "%s",
                                         "| %-12s |", "%12s", "%-12s",  "%s"};
    static const char *const others[] = {",%s",     ", %s",  ",\"%s\"", ";%s", "\t%s",
                                         " %12s |", " %13s", "  %-13s", " %s"};
    bool is_red = !is_header && sample->style != JSON_LINES && one_in(30);
    buffer_printf(&sample->text, "%s%s", sample->rank, is_red ? "\033[1;31m" : "");
    for (size_t i = 0; i < width; i++) {
        if (sample->style == JSON_LINES)
            buffer_printf(&sample->text, "%s\"%s\": \"%s\"%s", i ? ", " : "{", sample->cells[0][i], cells[i],
                          i + 1 < width ? "" : "}");
        else
            buffer_printf(&sample->text, (i ? others : firsts)[sample->style], cells[i]);
    }
    buffer_printf(&sample->text, "%s%s", is_red ? "\033[0m" : "", sample->line_end);
}

static void add_logs(struct sample *sample, size_t count) {
    static const char *const logs[] = {"Starting the benchmark",
                                       "Using device 0",
                                       "Running on node12, 64 cores, 2 sockets",
                                       "Load Average: 0.52, 0.25, 1.00",
                                       "threads = 8",
                                       "Array size: 1000000",
                                       "[rank 0] grid=(4,4,1) ok",
                                       "2027-01-02 10:00:00,123 INFO ready",
                                       "WARNING: clock is not stable, results may vary",
                                       "==1234== Profiling result:",
                                       "# built with gcc 12",
                                       "step 12 residual is small, going on",
                                       "Solution validates",
                                       "Done.",
                                       "Elapsed time: 3.25 s",
                                       "This kernel adds X, Y, and Z together",
                                       "mode        : independent",
                                       "Finished 5 tests in 12.5 seconds",
                                       "Warming up",
                                       "OMP_NUM_THREADS=4",
                                       "",
                                       "------------------------------"};
    while (count--) add_line(sample, RANDOM_ITEM(logs));
}

/* A footer with the table's shape shows that it is one by its name, its place or its spacing. */
static void add_footer(struct sample *sample) {
    static const char *const names[] = {"checksum", "elapsed", "residual", "Average"};
    size_t name = random_below(COUNT_OF(names));
    char cells[WIDEST][CELL] = {"", "123456"};
    snprintf(cells[0], CELL, "%s", names[name]);
    if (sample->style == JSON_LINES) return;
    if (is_aligned(sample) && one_in(2)) {
        buffer_printf(&sample->text, "%s%s 123456%s", sample->rank, cells[0], sample->line_end);
        return;
    }
    if (name > 1 && sample->has_labels) add_line(sample, "");
    add_cells(sample, cells, 2, false);
}

/* True if it is a program's output; false if it is a file with nothing but the table. */
static bool write_sample(struct sample *sample) {
    static const char *const ranks[] = {"0: ", " 3: ", "[1,0]<stdout>:"};
    bool has_logs = !one_in(5), has_header = sample->style != JSON_LINES;
    sample->rank = has_logs && one_in(8) ? RANDOM_ITEM(ranks) : "";
    sample->line_end = one_in(10) ? "\r\n" : "\n";
    add_logs(sample, has_logs ? random_below(5) : 0);
    if (has_header) add_cells(sample, sample->cells[0], sample->width, true);
    if (sample->style == BARS || (is_aligned(sample) && one_in(3))) add_line(sample, "---------------------");
    for (size_t row = 1; row <= sample->rows; row++) {
        if (has_logs && one_in(20)) add_logs(sample, 1);
        if (has_header && row > 1 && one_in(40)) add_cells(sample, sample->cells[0], sample->width, true);
        add_cells(sample, sample->cells[row], sample->width, false);
    }
    if (has_logs && one_in(5)) add_footer(sample);
    add_logs(sample, has_logs ? random_below(4) : 0);
    return has_logs;
}

enum outcome { EXACT, REFUSED, WRONG };

static enum outcome read_sample(struct table_reader *reader, const struct sample *sample) {
    if (!table_reader_open(reader, source_of(buffer_text(&sample->text)))) return REFUSED;
    bool is_exact = reader->columns.count == sample->width;
    for (size_t i = 0; is_exact && i < sample->width; i++)
        is_exact = same(reader->columns.items[i], sample->cells[0][i]);
    size_t rows = 0;
    struct table_row row;
    for (enum table_step step; (step = table_reader_next(reader, &row)) != TABLE_END;) {
        if (step == TABLE_FAULT) return REFUSED;
        is_exact &= ++rows <= sample->rows;
        for (size_t i = 0; is_exact && i < sample->width; i++)
            is_exact = text_is(row_cell(&row, i), sample->cells[rows][i]);
    }
    return is_exact && rows == sample->rows ? EXACT : WRONG;
}

static size_t sample_count = 3000;

static void known_rows_are_read_exactly_or_refused(void) {
    struct arena arena = {0};
    struct reader_setup setup = {.reading = &(struct reading){.results = "stdout"}, .is_point = true};
    struct table_reader *reader = table_reader_new(&arena, &setup, &(struct error){0});
    struct buffer text = {.arena = &arena};
    size_t counts[3] = {0};
    for (size_t i = 0; i < sample_count; i++) {
        struct sample sample = {.style = (enum style)random_below(STYLES),
                                .width = 2 + random_below(WIDEST - 1),
                                .rows = 1 + random_below(MOST_ROWS),
                                .has_labels = one_in(2),
                                .text = text};
        sample.text.length = 0;
        make_cells(&sample);
        setup.among_logs = write_sample(&sample);
        text = sample.text;
        enum outcome outcome = read_sample(reader, &sample);
        if (counts[outcome]++ < 12 && (outcome == WRONG || (outcome == REFUSED && getenv("SHOW_REFUSED"))))
            printf("# output %zu is %s:\n%s", i, outcome == WRONG ? "misread" : setup.notes.fault.data,
                   text.data);
    }
    printf("# of %zu outputs, %zu were exact, %zu refused and %zu wrong\n", sample_count, counts[EXACT],
           counts[REFUSED], counts[WRONG]);
    CHECK(counts[WRONG] == 0);
    CHECK(counts[EXACT] > sample_count * 8 / 10);
    table_reader_close(reader);
    arena_free(&arena);
}

int main(int count, char **arguments) {
    if (count > 1) sample_count = strtoul(arguments[1], NULL, 10);
    if (count > 2) random_state = strtoul(arguments[2], NULL, 10);
    RUN(known_rows_are_read_exactly_or_refused);
    return unit_finish();
}
