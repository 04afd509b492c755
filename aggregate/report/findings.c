#include "aggregate/report/findings.h"

#include "aggregate/report/choices.h"
#include "aggregate/report/html_table.h"
#include "aggregate/report/markup.h"
#include "aggregate/stats/levels.h"
#include "aggregate/views/names.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 12, MOST_RANKED_METRICS = 3, MOST_TIES_NAMED = 3 };

struct findings {
    struct arena *arena;
    struct buffer *out;
    const struct report_data *report;
    const struct section *section;
    size_t room; /* of each table */
};

static void write_sentence(const struct findings *findings, const char *lead, const char *rest) {
    markup_between(findings->out, "<p class=\"finding\"><b>", lead, "</b>");
    markup_between(findings->out, "", rest, "</p>\n");
}

static struct html_table open_table(const struct findings *findings, const char *kind, struct strings first,
                                    struct strings rest, size_t numbers) {
    struct strings names = {0};
    strings_add_all(findings->arena, &names, first);
    strings_add_all(findings->arena, &names, rest);
    struct html_table table = html_table_open(findings->out, kind, names, numbers, findings->room);
    table.most_rows = MOST_ROWS;
    return table;
}

static void add_values(const struct findings *findings, struct html_table *table,
                       const struct section *section, const bool *columns, size_t group) {
    for (size_t i = 0; i < section->summary.column_count; i++)
        if (columns[i]) html_table_add_text(table, section_value(findings->arena, section, group, i));
}

struct found_step {
    const struct history_step *step;
    size_t group, metric;
};

/* The newest first, and then the largest. */
static int compare_steps(const void *a, const void *b) {
    const struct history_step *left = ((const struct found_step *)a)->step;
    const struct history_step *right = ((const struct found_step *)b)->step;
    if (left->run != right->run) return left->run < right->run ? 1 : -1;
    double difference = fabs(log(fabs(right->ratio))) - fabs(log(fabs(left->ratio)));
    if (difference > 0 || difference < 0) return difference > 0 ? 1 : -1;
    return (left > right) - (left < right);
}

static bool has_commits(const struct history *history) {
    for (size_t i = 0; i < history->step_count; i++)
        if (*history->runs[history->steps[i].run].commit) return true;
    return false;
}

static void add_step(const struct findings *findings, struct html_table *table, const bool *columns,
                     const struct found_step *found) {
    const struct section *section = findings->section;
    const struct history_step *step = found->step;
    const struct history_run *run = &section->source->history.runs[step->run];
    html_table_add_text(
        table, section_value(findings->arena, section, found->group, (size_t)section->timeline.column));
    add_values(findings, table, section, columns, found->group);
    html_table_add_text(table, section->summary.metrics[found->metric].name);
    html_table_add_text(table, step->ratio > 0 ? arena_printf(findings->arena, "%s %s",
                                                              describe_ratio(findings->arena, step->ratio),
                                                              step_verdict(step))
                                               : step_verdict(step));
    html_table_add_text(table, run->date);
    if (has_commits(&section->source->history)) html_table_add_text(table, run->commit);
    html_table_add_text(table, step->changed);
    html_table_add_number(table, step->before);
    html_table_add_number(table, step->after);
}

static void write_steps(const struct findings *findings) {
    struct arena *arena = findings->arena;
    const struct section *section = findings->section;
    const struct history *history = &section->source->history;
    if (!section->timeline.is_history || !history->run_count) return;
    struct found_step *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < history->step_count; i++) {
        const struct summary_row *row = &section->source->summary->rows[history->steps[i].row];
        long group = section_find_group(section, row->group);
        if (group >= 0 && report_data_shows(findings->report, section, row->metric))
            *ARENA_PUSH(arena, found, count) = (struct found_step){
                .step = &history->steps[i], .group = (size_t)group, .metric = row->metric};
    }
    const struct summary_column *runs = &section->summary.columns[section->timeline.column];
    const char *over = arena_printf(arena, " in %zu %ss.", runs->levels.count, runs->name);
    write_sentence(findings,
                   found ? arena_printf(arena, "%zu step%s", count, plural(count)) : "No step was found",
                   over);
    if (!found) return;
    qsort(found, count, sizeof *found, compare_steps);
    struct layout layout = layout_make(arena, section, (struct wishes){.one_panel = true});
    struct strings first = {0};
    strings_add(arena, &first, runs->name);
    strings_add_all(arena, &first, layout_names(arena, &layout, layout.series.has));
    strings_add_all(arena, &first, STRINGS("metric", "step", "submitted"));
    if (has_commits(history)) strings_add(arena, &first, "commit");
    struct html_table table =
        open_table(findings, "steps", first, STRINGS("code or setup changed", "before", "after"), 2);
    for (size_t i = 0; i < count; i++)
        if (html_table_add_row(&table)) add_step(findings, &table, layout.series.has, &found[i]);
    html_table_close(&table, "qsweep history");
}

static int compare_outliers(const void *a, const void *b) {
    const struct outlier *left = a;
    const struct outlier *right = b;
    double difference = fabs(log(fabs(right->ratio))) - fabs(log(fabs(left->ratio)));
    if (difference > 0 || difference < 0) return difference > 0 ? 1 : -1;
    return (left->row > right->row) - (left->row < right->row);
}

static void write_outliers(const struct findings *findings) {
    struct arena *arena = findings->arena;
    const struct report_data *report = findings->report;
    long position =
        report->outliers.count ? strings_find(section_names(&report->by_host), findings->section->name) : -1;
    if (position < 0) return;
    struct section_source source = {.data = report->data, .summary = &report->by_host};
    struct section section = section_of_sweep(arena, &source, (size_t)position);
    size_t host = (size_t)summary_find_column(&section.summary, field_names[FIELD_HOST]);
    struct outlier *own = NULL;
    size_t count = 0;
    struct strings hosts = {0};
    for (size_t i = 0; i < report->outliers.count; i++) {
        size_t group = report->by_host.rows[report->outliers.items[i].row].group;
        if (section_find_group(&section, group) < 0) continue;
        *ARENA_PUSH(arena, own, count) = report->outliers.items[i];
        strings_add_once(arena, &hosts, summary_value(&report->by_host, group, host));
    }
    if (!own) return;
    qsort(own, count, sizeof *own, compare_outliers);
    write_sentence(findings,
                   arena_printf(arena, "%zu host%s worse than the others", hosts.count,
                                hosts.count == 1 ? " is" : "s are"),
                   arena_printf(arena, ": %s.", list_some(arena, hosts)));
    bool *columns = ARENA_NEW(arena, bool, section.summary.column_count);
    struct strings names = {0};
    for (size_t i = 0; i < section.summary.column_count; i++) {
        columns[i] = section_varies(&section, i);
        if (columns[i]) strings_add(arena, &names, section.summary.columns[i].name);
    }
    struct html_table table =
        open_table(findings, "outliers", names, STRINGS("metric", "difference", "median", "the others"), 2);
    for (size_t i = 0; i < count; i++) {
        if (!html_table_add_row(&table)) continue;
        const struct summary_row *row = &report->by_host.rows[own[i].row];
        add_values(findings, &table, &section, columns, (size_t)section_find_group(&section, row->group));
        html_table_add_text(&table, report->by_host.metrics[row->metric].name);
        html_table_add_text(&table, own[i].ratio > 0 ? describe_ratio(arena, own[i].ratio) : "");
        html_table_add_number(&table, row->statistics.median);
        html_table_add_number(&table, own[i].typical);
    }
    html_table_close(&table, "qsweep summary --outliers host");
}

static bool agree_in(const struct section *section, const bool *columns, size_t a, size_t b) {
    for (size_t i = 0; i < section->summary.column_count; i++)
        if (columns[i] && section_level(section, a, i) != section_level(section, b, i)) return false;
    return true;
}

static const char *name_choice(struct arena *arena, const struct section *section,
                               const struct ranked *ranked, size_t group) {
    struct strings parts = {0};
    for (size_t i = 0; i < section->summary.column_count; i++)
        if (ranked->is_chosen[i])
            strings_add(arena, &parts,
                        arena_printf(arena, "%s=%s", section->summary.columns[i].name,
                                     section_value(arena, section, group, i)));
    return strings_join(arena, parts, ", ");
}

/* The combinations that cannot be told from the best one, or "". */
static const char *name_ties(struct arena *arena, const struct section *section, const struct ranked *ranked,
                             size_t best) {
    struct strings names = {0};
    size_t count = 0;
    for (size_t group = 0; group < section->summary.group_count; group++) {
        if (ranked->standings[group] != STANDING_TIED || !agree_in(section, ranked->is_held, best, group))
            continue;
        if (++count <= MOST_TIES_NAMED)
            strings_add(arena, &names, name_choice(arena, section, ranked, group));
    }
    if (count > MOST_TIES_NAMED) return arena_printf(arena, "%zu others", count);
    return strings_join(arena, names, "; ");
}

static void write_one_best(const struct findings *findings, const struct section *section,
                           const struct ranked *ranked, const struct summary_row *row) {
    struct arena *arena = findings->arena;
    const struct statistics *all = &row->statistics;
    const char *value = number_label(arena, all->median);
    const char *basis = all->count > 1 ? arena_printf(arena, "the median of %zu measurements", all->count)
                                       : "one measurement";
    const char *ties = name_ties(arena, section, ranked, row->group);
    write_sentence(findings,
                   arena_printf(arena, "Best %s: %s", section->summary.metrics[row->metric].name,
                                name_choice(arena, section, ranked, row->group)),
                   arena_printf(arena, ", with %s (%s).%s%s%s", value, basis,
                                *ties ? " The measurements cannot tell it from " : "", ties,
                                *ties ? "." : ""));
}

/* The groups that are best, in the order of the columns that are held. */
struct winners {
    uint32_t *groups;
    size_t count;
    bool have_ties, are_alike;
};

static struct winners find_winners(struct arena *arena, const struct section *section,
                                   const struct ranked *ranked) {
    const struct summary *summary = &section->summary;
    size_t *level_counts = ARENA_NEW(arena, size_t, summary->column_count);
    for (size_t i = 0; i < summary->column_count; i++)
        level_counts[i] = ranked->is_held[i] ? summary->columns[i].levels.count : 0;
    struct winners winners = {.are_alike = true};
    winners.groups = ranking_sort(arena, (struct ranking){.positions = summary->levels,
                                                          .count = summary->group_count,
                                                          .width = summary->column_count,
                                                          .level_counts = level_counts});
    for (size_t i = 0; i < summary->group_count; i++) {
        uint32_t group = winners.groups[i];
        winners.have_ties |= ranked->standings[group] == STANDING_TIED;
        if (ranked->standings[group] != STANDING_BEST) continue;
        winners.groups[winners.count++] = group;
        winners.are_alike &= agree_in(section, ranked->is_chosen, group, winners.groups[0]);
    }
    return winners;
}

/* False if there is nothing to say. */
static bool write_best_of_metric(const struct findings *findings, const struct layout *layout, size_t metric,
                                 struct strings choices) {
    struct arena *arena = findings->arena;
    const struct section *section = layout->section;
    struct ranked ranked = choices_rank(arena, layout, metric, choices);
    if (!ranked.standings) return false;
    const struct summary_row **rows = section_rows(arena, section, metric);
    struct winners winners = find_winners(arena, section, &ranked);
    const char *name = section->summary.metrics[metric].name;
    if (winners.count == 1) {
        write_one_best(findings, section, &ranked, rows[winners.groups[0]]);
        return true;
    }
    const char *doubt = "";
    for (size_t i = 0; i < winners.count; i++)
        if (rows[winners.groups[i]]->statistics.count < FEWEST_REPEATS)
            doubt = " With so few repeats, the noise is not known.";
    if (winners.are_alike && !winners.have_ties) {
        write_sentence(
            findings,
            arena_printf(arena, "Best %s: %s", name, name_choice(arena, section, &ranked, winners.groups[0])),
            arena_printf(arena, ", for every value of %s.%s", strings_join(arena, ranked.held, ", "), doubt));
        return true;
    }
    write_sentence(findings, arena_printf(arena, "Best %s", name),
                   arena_printf(arena, ": %s.%s", choices_describe(arena, &ranked), doubt));
    struct strings first = {0};
    strings_add_all(arena, &first, ranked.held);
    for (size_t i = 0; i < ranked.chosen.count; i++)
        strings_add(arena, &first, arena_printf(arena, "best %s", ranked.chosen.items[i]));
    if (winners.have_ties) strings_add(arena, &first, "tied with it");
    struct html_table table = open_table(findings, "best", first, STRINGS(name), 1);
    for (const uint32_t *group = winners.groups; group < winners.groups + winners.count; group++) {
        if (!html_table_add_row(&table)) continue;
        add_values(findings, &table, section, ranked.is_held, *group);
        add_values(findings, &table, section, ranked.is_chosen, *group);
        if (winners.have_ties) html_table_add_text(&table, name_ties(arena, section, &ranked, *group));
        html_table_add_number(&table, rows[*group]->statistics.median);
    }
    html_table_close(
        &table, arena_printf(arena, "qsweep summary --best %s", strings_join(arena, ranked.chosen, ",")));
    return true;
}

static void write_best(const struct findings *findings) {
    struct arena *arena = findings->arena;
    const struct report_data *report = findings->report;
    if (report_data_has_peers(report, findings->section) && !report->request->best.count) return;
    struct section section = report_data_now(arena, report, findings->section);
    struct layout layout = layout_make(arena, &section, (struct wishes){0});
    struct strings choices = report_data_choices(arena, report, &section);
    size_t written = 0;
    for (size_t i = 0; i < section.summary.metric_count && written < MOST_RANKED_METRICS; i++)
        if (section.has_values[i] && report_data_shows(report, &section, i) &&
            !name_is_phase(section.summary.metrics[i].name))
            written += write_best_of_metric(findings, &layout, i, choices);
    if (!written) return;
    const char *newest = report_data_name_now(arena, &section, findings->section);
    if (newest) markup_between(findings->out, "<p class=\"note\">", newest, "</p>\n");
}

void findings_write(struct buffer *out, const struct report_data *report, const struct section *section,
                    size_t room) {
    struct arena scratch = {0};
    struct findings findings = {.arena = &scratch,
                                .out = out,
                                .report = report,
                                .section = section,
                                .room = room / (MOST_RANKED_METRICS + 2)};
    write_steps(&findings);
    write_outliers(&findings);
    write_best(&findings);
    arena_free(&scratch);
}
