/* Writes known rows in many shapes among logs and footers. Each result is exact or refused; none is wrong.
 * Where it is refused, each setting that the message offers settles that doubt, and some lead to the known
 * rows. Arguments: the number of outputs, and a seed. */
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
    bool has_logs;                           /* it is a program's output, and no file with only the table */
    bool has_header, has_blocks, has_other_table;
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

/* Such as the settings or the timings that a program prints beside its results. */
static void add_other_table(struct sample *sample) {
    char cells[][WIDEST][CELL] = {{"section", "calls", "least", "most", "mean", "share"},
                                  {"pair", "10", "0.5", "0.7", "0.6", "82.5"},
                                  {"comm", "20", "0.1", "0.3", "0.2", "17.5"}};
    size_t width = 3 + random_below(WIDEST - 2);
    add_line(sample, "");
    for (size_t i = 0; i < COUNT_OF(cells); i++) add_cells(sample, cells[i], width, i == 0);
    add_line(sample, "");
}

static void add_title(struct sample *sample, size_t form, size_t row) {
    static const char *const forms[] = {"# processes = %zu", "Results for %zu threads",
                                        "== Case %zu ==", "%zu-way run"};
    char title[CELL];
    snprintf(title, sizeof title, forms[form], row);
    add_line(sample, "");
    add_line(sample, title);
}

static void write_sample(struct sample *sample) {
    static const char *const ranks[] = {"0: ", " 3: ", "[1,0]<stdout>:"};
    bool has_logs = !one_in(5), has_header = sample->has_header,
         other_is_first = sample->has_other_table && one_in(2);
    size_t title_form = sample->has_blocks ? random_below(4) : 0;
    sample->rank = has_logs && one_in(8) ? RANDOM_ITEM(ranks) : "";
    sample->line_end = one_in(10) ? "\r\n" : "\n";
    add_logs(sample, has_logs ? random_below(5) : 0);
    if (other_is_first) add_other_table(sample);
    if (sample->has_blocks) add_title(sample, title_form, 1);
    if (has_header) add_cells(sample, sample->cells[0], sample->width, true);
    if (sample->style == BARS || (is_aligned(sample) && one_in(3))) add_line(sample, "---------------------");
    for (size_t row = 1; row <= sample->rows; row++) {
        if (has_logs && one_in(20)) add_logs(sample, 1);
        bool starts_block = sample->has_blocks && row > 1 && (row == sample->rows || one_in(3));
        if (starts_block) add_title(sample, title_form, row);
        if (starts_block || (has_header && row > 1 && one_in(40)))
            add_cells(sample, sample->cells[0], sample->width, true);
        add_cells(sample, sample->cells[row], sample->width, false);
    }
    if (has_logs && one_in(5)) add_footer(sample);
    if (sample->has_other_table && !other_is_first) add_other_table(sample);
    add_logs(sample, has_logs ? random_below(4) : 0);
    sample->has_logs = has_logs;
}

enum outcome { EXACT, REFUSED, WRONG };

/* The columns of contexts come first, and names that were given are not compared. */
static enum outcome read_sample(struct table_reader *reader, const struct sample *sample) {
    const struct reading *reading = reader->setup->reading;
    if (!table_reader_open(reader, source_of(buffer_text(&sample->text)))) return REFUSED;
    size_t first = reading->context_names.count;
    bool is_exact = reader->columns.count == first + sample->width;
    for (size_t i = 0; is_exact && !reading->layout_columns.count && i < sample->width; i++)
        is_exact = same(reader->columns.items[first + i], sample->cells[0][i]);
    size_t rows = 0;
    struct table_row row;
    for (enum table_step step; (step = table_reader_next(reader, &row)) != TABLE_END;) {
        if (step == TABLE_FAULT) return REFUSED;
        is_exact &= ++rows <= sample->rows;
        for (size_t i = 0; is_exact && i < sample->width; i++)
            is_exact = text_is(row_cell(&row, first + i), sample->cells[rows][i]);
    }
    return is_exact && rows == sample->rows ? EXACT : WRONG;
}

static struct sample make_sample(struct buffer text) {
    struct sample sample = {.style = (enum style)random_below(STYLES),
                            .width = 2 + random_below(WIDEST - 1),
                            .rows = 1 + random_below(MOST_ROWS),
                            .has_labels = one_in(2),
                            .text = text};
    sample.has_header = sample.style != JSON_LINES;
    sample.text.length = 0;
    make_cells(&sample);
    return sample;
}

static size_t sample_count = 3000;

static void known_rows_are_read_exactly_or_refused(void) {
    struct arena arena = {0};
    struct reader_setup setup = {.reading = &(struct reading){.results = "stdout"}, .is_point = true};
    struct table_reader *reader = table_reader_new(&arena, &setup, &(struct error){0});
    struct buffer text = {.arena = &arena};
    size_t counts[3] = {0};
    for (size_t i = 0; i < sample_count; i++) {
        struct sample sample = make_sample(text);
        write_sample(&sample);
        setup.among_logs = sample.has_logs;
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

/* Adds the options at the start of `words`, as a shell would. */
static struct reading paste(struct arena *arena, const struct reading *given, struct text *words) {
    struct reading reading = *given;
    reading.layout_skip = reading.context_names = reading.context_patterns = (struct strings){0};
    strings_add_all(arena, &reading.layout_skip, given->layout_skip);
    strings_add_all(arena, &reading.context_names, given->context_names);
    strings_add_all(arena, &reading.context_patterns, given->context_patterns);
    while (text_skip(words, "--")) {
        struct text key = text_cut(words, ' ');
        size_t length = text_skip(words, "'") ? strcspn(words->data, "'") : strcspn(words->data, " ;");
        char *value = arena_copy(arena, words->data, length);
        *words = text_of(words->data + length);
        text_skip(words, "'");
        text_skip(words, " ");
        if (text_is(key, "start")) reading.layout_start = value;
        if (text_is(key, "stop")) reading.layout_stop = value;
        if (text_is(key, "separator")) reading.layout_separator = value;
        if (text_is(key, "skip")) strings_add(arena, &reading.layout_skip, value);
        if (text_is(key, "columns")) reading.layout_columns = strings_split(arena, value, ',');
        if (!text_is(key, "context")) continue;
        strings_add(arena, &reading.context_names, arena_copy(arena, value, strcspn(value, "=")));
        strings_add(arena, &reading.context_patterns, strchr(value, '=') + 1);
    }
    return reading;
}

/* The next offer in a message, or NULL. */
static const char *next_offer(const char *words) {
    while ((words = strstr(words, " --")) && !strchr("dhn", words[-1])) words++; /* add, with, as in */
    return words ? words + 1 : NULL;
}

struct attempt {
    enum outcome outcome;
    const char *doubt; /* or NULL */
    uint64_t line;
};

static struct attempt read_with(struct arena *arena, const struct reading *reading,
                                const struct sample *sample) {
    struct reader_setup setup = {.reading = reading, .among_logs = sample->has_logs};
    struct table_reader *reader = table_reader_new(arena, &setup, &(struct error){0});
    struct attempt attempt = {.outcome = read_sample(reader, sample)};
    attempt.line = setup.notes.fault_line;
    if (attempt.outcome == REFUSED) attempt.doubt = arena_strdup(arena, setup.notes.fault.data);
    table_reader_close(reader);
    return attempt;
}

/* Pastes each offer, and then those for other lines. The fewest pastes that give the known rows, or 0. */
static size_t follow_offers(struct arena *arena, const struct reading *reading, const struct sample *sample,
                            struct attempt before, size_t pastes) {
    enum { MOST_PASTES = 5 };
    size_t fewest = 0;
    if (!before.doubt || strstr(before.doubt, " was found")) return 0;
    struct text words = text_of(before.doubt);
    for (const char *offer; pastes < MOST_PASTES && (offer = next_offer(words.data));) {
        words = text_of(offer);
        struct reading more = paste(arena, reading, &words);
        struct attempt after = read_with(arena, &more, sample);
        bool is_settled = !after.doubt || after.line != before.line ||
                          strncmp(after.doubt, before.doubt, strcspn(before.doubt, ";")) != 0;
        /* Only a doubt about another line, or about titles, may follow. */
        is_settled &= !after.doubt || strstr(before.doubt, "if it is") ||
                      strstr(after.doubt, "may be a row") || strstr(after.doubt, "ragged row") ||
                      (strstr(after.doubt, "the title") && !strstr(before.doubt, "the title"));
        CHECK(is_settled);
        if (!is_settled) printf("# %s\n# and then: %s\n%s", before.doubt, after.doubt, sample->text.data);
        size_t needed =
            after.outcome == EXACT ? pastes + 1 : follow_offers(arena, &more, sample, after, pastes + 1);
        if (needed && (!fewest || needed < fewest)) fewest = needed;
    }
    return fewest;
}

static void each_setting_that_is_offered_settles_its_doubt(void) {
    size_t doubts = 0, at_once = 0, in_steps = 0;
    for (size_t i = 0; i < sample_count; i++) {
        struct arena arena = {0};
        struct sample sample = make_sample((struct buffer){.arena = &arena});
        size_t trouble = sample.has_header ? random_below(4) : 0;
        /* With few columns and rows, a table cannot be told from a few words of a log. */
        bool is_clear = sample.width > 3 && sample.rows > 1;
        sample.has_other_table = trouble == 1 && is_clear;
        sample.has_blocks = trouble == 2;
        sample.has_header &= trouble != 3 || !is_clear;
        write_sample(&sample);
        struct reading plain = {.results = ""};
        struct attempt attempt = read_with(&arena, &plain, &sample);
        size_t pastes = follow_offers(&arena, &plain, &sample, attempt, 0);
        CHECK(attempt.outcome != WRONG);
        if (attempt.outcome == WRONG || (attempt.doubt && !pastes && getenv("SHOW_REFUSED")))
            printf("# output %zu is %s:\n%s", i, attempt.doubt ? attempt.doubt : "misread", sample.text.data);
        doubts += attempt.doubt != NULL;
        at_once += pastes == 1;
        in_steps += pastes > 1;
        arena_free(&arena);
    }
    printf("# of %zu doubts, one paste gave the known rows for %zu, and several for %zu\n", doubts, at_once,
           in_steps);
    CHECK(at_once + in_steps > doubts * 98 / 100);
}

int main(int count, char **arguments) {
    if (count > 1) sample_count = strtoul(arguments[1], NULL, 10);
    if (count > 2) random_state = strtoul(arguments[2], NULL, 10);
    RUN(known_rows_are_read_exactly_or_refused);
    RUN(each_setting_that_is_offered_settles_its_doubt);
    return unit_finish();
}
