#include "aggregate/views/guess.h"

#include "aggregate/scan/cursor.h"
#include "aggregate/stats/levels.h"
#include "aggregate/stats/unit_columns.h"
#include "aggregate/views/names.h"
#include "common/base/files.h"
#include "common/table/number.h"

#include <math.h>

enum {
    SAMPLED_CELLS = 60000,
    FEWEST_ROWS_OF_PART = 20,
    MOST_SETTINGS = 32,
    WIDE_TABLE = 64,
    MOST_FILES_APART = 48
};

#define REPEAT_WORDS "repeat repetition rep run trial sample job jobid"
static const char pooled_names[] = REPEAT_WORDS " iteration iter job_id run_id note notes comment remark "
                                                "timestamp date datetime start_time";
static const char unit_words[] = "second seconds sec secs s ms us ns usec";
static const char measure_words[] =
    "time runtime walltime elapsed duration latency bandwidth bw rate "
    "throughput flops gflops mflops tflops gbps mbps speedup efficiency mean median avg average stddev min "
    "max "
    "power energy temperature utilization used error residual cycles percent score";
/* Benchmark libraries run a case until enough time has passed, and print how often that was. */
static const char count_words[] = "iterations iters niter niters samples nsamples repetitions reps nreps "
                                  "loops calls runs rounds invocations instances launches";
static const char parameter_words[] =
    "bytes size n nodes tasks ranks threads procs cores gpus block elements";

/* What the sampled cells of a column are like. */
struct evidence {
    struct id_map values;
    size_t numbers, words, fractions, with_unit;
    uint64_t last, last_point; /* the cell above, and the point that it was of */
    double last_size;
    bool falls;   /* within a table */
    bool is_open; /* it is of a plain file, or differs between the rows of one point */
    /* Of a column that is named as a count: */
    bool is_a_count;
    struct id_map cases;  /* the other cells that name a row */
    double *first_counts; /* for each of those */
    size_t case_count;
    bool was_varied; /* one case has counts too far apart for a program to have chosen them */
};

struct sampler {
    struct arena *arena;
    struct levels names;
    struct evidence *columns;
    size_t count;
    uint64_t point; /* counts the points and files */
};

static void take_cell(struct sampler *sampler, struct evidence *column, struct text cell) {
    if (cell_is_missing(cell)) return;
    uint64_t id = text_id(cell);
    bool continues = column->last_point == sampler->point;
    column->is_open |= continues && id != column->last;
    column->last = id;
    column->last_point = sampler->point;
    id_map_add(&column->values, id);
    struct number number;
    if (!number_read(cell, &number) || (number.unit.length && !unit_is_known(number.unit))) {
        column->words++;
        return;
    }
    column->numbers++;
    column->fractions += number.value != floor(number.value);
    column->with_unit += number.unit.length > 0;
    column->falls |= continues && number.value < column->last_size;
    column->last_size = number.value;
}

static bool is_named_as_measured(const char *name) {
    if (name_has_word(name, "per") && name_has_word(name, "node task rank thread block item")) return false;
    return name_has_word(name, measure_words) || name_has_word(name, unit_words) || strpbrk(name, "/%") ||
           (name_has_word(name, "w") && strlen(name) > 1);
}

static size_t *place_columns(struct sampler *sampler, struct strings names) {
    size_t *places = ARENA_NEW(sampler->arena, size_t, names.count);
    for (size_t i = 0; i < names.count; i++) {
        places[i] = levels_add(sampler->arena, &sampler->names, text_of(names.items[i]));
        if (places[i] < sampler->count) continue;
        *ARENA_PUSH(sampler->arena, sampler->columns, sampler->count) =
            (struct evidence){.values.arena = sampler->arena,
                              .cases.arena = sampler->arena,
                              .is_a_count = name_has_word(names.items[i], count_words) &&
                                            !is_named_as_measured(names.items[i])};
    }
    return places;
}

/* A row's case is its text, and the whole numbers to the left of the count. */
static void take_count(struct sampler *sampler, struct evidence *column, const struct table_row *row,
                       size_t first, size_t position, uint64_t tags) {
    double count, number;
    uint64_t id = tags, whole;
    if (!number_read_plain(row_cell(row, position), &count)) return;
    for (size_t i = first; i < row->count; i++) {
        struct text cell = row_cell(row, i);
        if (!number_read_plain(cell, &number) || (i < position && text_to_count(cell, &whole)))
            id = id * 31 + text_id(cell);
    }
    uint32_t place = id_map_add(&column->cases, id);
    if (place == column->case_count)
        *ARENA_PUSH(sampler->arena, column->first_counts, column->case_count) = count;
    double other = column->first_counts[place];
    column->was_varied |= count > 1.5 * other || other > 1.5 * count;
}

static void sample_table(struct sampler *sampler, struct cursor *cursor, size_t cells) {
    const size_t *places = place_columns(sampler, cursor->results);
    struct strings names = cursor->table->columns;
    /* In a combined table, a point's rows are those with the same cells up to `gpus`. */
    size_t tags = cursor->series ? 0 : combined_tag_count(names);
    if (cursor->series && cursor->series->reading->keys.count) return;
    size_t most = FEWEST_ROWS_OF_PART + cells / (names.count + 1);
    uint64_t last_tags = 0;
    struct table_row row;
    for (size_t done = 0; done < most && cursor_next(cursor, &row); done++) {
        uint64_t own_tags = 1;
        for (size_t i = 0; i < tags; i++) own_tags = own_tags * 31 + text_id(row_cell(&row, i));
        sampler->point += own_tags != last_tags;
        last_tags = own_tags;
        for (size_t i = tags; i < row.count && sampler->columns; i++) {
            sampler->columns[places[i]].is_open |= !cursor->series && !tags;
            take_cell(sampler, &sampler->columns[places[i]], row_cell(&row, i));
            if (sampler->columns[places[i]].is_a_count)
                take_count(sampler, &sampler->columns[places[i]], &row, tags, i,
                           cursor->series ? sampler->point : own_tags);
        }
    }
}

static void sample_parts(struct sampler *sampler, const struct dataset *data, size_t parts) {
    struct cursor *cursor = cursor_new(sampler->arena, data);
    if (parts > data->part_count) parts = data->part_count;
    /* Each series has its share, and so have the plain files. */
    for (size_t i = 0, first = 0; parts && i <= data->selection.count; i++) {
        size_t count =
            i < data->selection.count ? data->selection.series[i].done_count : data->inputs.file_count;
        size_t taken = (count * parts + data->part_count - 1) / data->part_count;
        for (size_t j = 0; j < taken; j++) {
            if (cursor_enter(cursor, first + j * count / taken))
                sample_table(sampler, cursor, SAMPLED_CELLS / parts);
            cursor_leave(cursor);
        }
        first += count;
    }
    cursor_free(cursor);
}

/* What stands to the left of a column. */
struct context {
    bool has_metric, has_varying_number;
    bool is_among_counters; /* a metric has been seen, and the table is very wide */
};

/* Tables have what was set on the left, and what was measured on the right. In doubt a column is a
 * parameter: that costs a needless plot, where the other mistake would give a wrong median. */
static bool is_a_parameter(const char *name, const struct evidence *column, struct context left) {
    size_t distinct = column->values.count;
    if (column->words && column->words >= column->numbers) return true;
    bool is_a_setting =
        distinct > 1 && distinct <= MOST_SETTINGS && 2 * distinct <= column->numbers && !column->with_unit;
    bool leads = !left.has_metric && !left.has_varying_number && distinct > 1 && !column->falls;
    if (is_named_as_measured(name))
        return (is_a_setting && !left.has_metric && !name_has_word(name, unit_words) && !strchr(name, '%')) ||
               (leads && name_has_word(name, "t time") && distinct >= FEWEST_ROWS_OF_PART);
    if (left.is_among_counters && distinct > 1 && !name_has_word(name, parameter_words)) return false;
    if (column->fractions)
        return (is_a_setting && (!left.has_metric || 4 * distinct <= column->numbers)) || leads ||
               (distinct == 1 && column->numbers > 1 && !left.has_metric);
    return !left.has_metric || name_has_word(name, parameter_words) ||
           (2 * distinct <= column->numbers && !column->with_unit);
}

static bool is_declared_metric(const struct dataset *data, const char *name) {
    for (size_t i = 0; i < data->selection.count; i++)
        if (strings_find(data->selection.series[i].reading->metrics, name) >= 0) return true;
    return false;
}

struct guess guess_columns(struct dataset *data, struct strings typed_metrics, size_t parts) {
    struct arena scratch = {0};
    struct strings metrics = metric_names(&scratch, typed_metrics);
    struct sampler sampler = {.arena = &scratch, .names.ids.arena = &scratch};
    sample_parts(&sampler, data, parts);
    struct guess guess = {0};
    struct context left = {0};
    size_t last_number = 0;
    for (size_t i = 0; i < sampler.count; i++)
        if (sampler.columns[i].numbers > sampler.columns[i].words) last_number = i;
    for (size_t i = 0; i < sampler.count; i++) {
        const struct evidence *column = &sampler.columns[i];
        const char *name = arena_strdup(data->arena, sampler.names.values.items[i]);
        bool is_number = column->numbers > column->words;
        strings_add(data->arena, &guess.seen, name);
        left.is_among_counters = left.has_metric && sampler.count > WIDE_TABLE;
        if (strings_find(metrics, name) >= 0 || is_declared_metric(data, name) || name_is_phase(name)) {
            left.has_metric = true;
        } else if (!column->is_open) {
            left.has_metric |= is_number;
        } else if (name_is_one_of(name, pooled_names) ||
                   (column->is_a_count && is_number && !column->was_varied)) {
            strings_add(data->arena, &guess.pooled, name);
        } else {
            bool is_last_hope = is_number && i == last_number && !left.has_metric && !metrics.count;
            if (!is_last_hope && is_a_parameter(name, column, left))
                strings_add(data->arena, &guess.parameters, name);
            else
                left.has_metric |= is_number;
            left.has_varying_number |= is_number && column->values.count > 1;
        }
    }
    arena_free(&scratch);
    return guess;
}

struct strings guess_matched(struct dataset *data, struct strings typed_metrics, struct strings by) {
    struct guess guess = guess_columns(data, typed_metrics, SAMPLED_PARTS);
    struct strings all = guess.parameters, lacking = {0};
    for (size_t i = 0; i < all.count; i++)
        if (strings_find(by, all.items[i]) < 0 && !is_a_unit_column(all.items[i], guess.seen))
            strings_add(data->arena, &lacking, all.items[i]);
    if (lacking.count)
        dataset_remark(data, "rows are matched on %s too; --by%s names the columns to match",
                       list_some(data->arena, lacking),
                       data->selection.count ? ", or `keys` in the sweep," : "");
    return lacking;
}

void guess_add_groups(struct dataset *data, struct summary_request *request) {
    struct strings by = summary_default_groups(data);
    strings_add_all(data->arena, &by, request->also_by);
    strings_add_all(data->arena, &by, request->not_by);
    strings_add_all(data->arena, &request->also_by, guess_matched(data, request->metrics, by));
}

/* Such as 4711.csv, run-2.csv and slurm-4711.out. */
static bool is_named_as_repeat(struct arena *arena, const char *path) {
    const char *name = path_name(path);
    size_t stem = strcspn(name, "0123456789_-."), end = stem + strspn(name + stem, "0123456789_-");
    return end > stem && (!name[end] || (name[end] == '.' && !strpbrk(name + end, "0123456789"))) &&
           (!stem || name_is_one_of(arena_copy(arena, name, stem), REPEAT_WORDS " slurm"));
}

int guess_files(struct dataset *data, struct strings *by, struct error *err) {
    const struct inputs *inputs = &data->inputs;
    if (inputs->file_count < 2 || data->options.path_tags) return 0;
    struct arena scratch = {0};
    struct id_map folders = {.arena = &scratch}, folder_names = {.arena = &scratch};
    bool are_repeats = true;
    for (size_t i = 0; i < inputs->file_count; i++) {
        const char *folder = path_folder(&scratch, inputs->files[i].path);
        id_map_add(&folders, text_id(text_of(folder)));
        id_map_add(&folder_names, text_id(text_of(path_name(folder))));
        are_repeats = are_repeats && is_named_as_repeat(&scratch, inputs->files[i].path);
    }
    arena_free(&scratch);
    if ((!are_repeats && inputs->file_count <= MOST_FILES_APART) || folder_names.count < folders.count ||
        tags_find(&data->tags, "folder") >= 0) {
        strings_add(data->arena, by, field_names[FIELD_SOURCE]);
        return 0;
    }
    dataset_remark(data,
                   "the files of one folder are taken as repeats; --path-tags says what their paths mean");
    if (folders.count == 1) return 0;
    data->options.path_tags = "{folder}/*";
    return tags_make(data->arena, &data->options, inputs, &data->selection, &data->tags, err);
}
