#include "aggregate/scan/findings.h"

#include "common/readers/convert.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_LISTED = 100, MOST_OF_ONE_PART = 10 };

void unit_record_add(struct arena *arena, struct unit_record *record, struct text unit, struct place place) {
    size_t slot = record->units[0] && !text_is(unit, record->units[0]);
    if (record->units[slot] && !place_before(place, record->places[slot])) return;
    record->units[slot] = text_string(arena, unit);
    record->places[slot] = place;
    if (slot == 0 || !place_before(place, record->places[0])) return;
    *record =
        (struct unit_record){{record->units[1], record->units[0]}, {record->places[1], record->places[0]}};
}

void unit_record_merge(struct arena *arena, struct unit_record *record, const struct unit_record *other) {
    for (size_t i = 0; i < 2 && other->units[i]; i++)
        unit_record_add(arena, record, text_of(other->units[i]), other->places[i]);
}

const char *unit_record_conflict(const struct dataset *data, const struct unit_record *record,
                                 const char *column) {
    if (!record->units[1]) return NULL;
    const char *first = record->units[0], *second = record->units[1];
    const char *remedy =
        !units_differ_in_scale(text_of(first), text_of(second))
            ? ""
            : arena_printf(data->arena,
                           data->point_count ? " (convert them with units = { [\"%s\"] = \"%s\" })"
                                             : " (convert them with --unit '%s=%s')",
                           column, first);
    return arena_printf(data->arena, "%s: column \"%s\" mixes units: %s here, and %s at %s%s",
                        dataset_place_name(data->arena, data, record->places[1]), column,
                        *second ? second : "none", *first ? first : "none",
                        dataset_place_name(data->arena, data, record->places[0]), remedy);
}

static struct found_column *find_column(struct findings *findings, const char *name, struct place place) {
    findings->column_ids.arena = findings->arena;
    uint32_t position = id_map_add(&findings->column_ids, text_id(text_of(name)));
    if (position == findings->column_count)
        *ARENA_PUSH(findings->arena, findings->columns, findings->column_count) =
            (struct found_column){.name = arena_strdup(findings->arena, name), .first = place};
    struct found_column *column = &findings->columns[position];
    if (place_before(place, column->first)) column->first = place;
    return column;
}

void findings_add_columns(struct findings *findings, size_t part, struct strings names,
                          const struct text *units) {
    for (size_t i = 0; i < names.count; i++) {
        struct found_column *column = find_column(findings, names.items[i], (struct place){part, i});
        if (units && units[i].length)
            unit_record_add(findings->arena, &column->units, units[i], (struct place){part, 0});
    }
}

void findings_add_input_unit(struct findings *findings, size_t part, const char *column, struct text unit) {
    unit_record_add(findings->arena,
                    &find_column(findings, column, (struct place){part, UINT64_MAX})->input_units, unit,
                    (struct place){part, 0});
}

static void list_finding(struct findings *findings, struct finding finding) {
    finding.words = arena_strdup(findings->arena, finding.words);
    *ARENA_PUSH(findings->arena, findings->list, findings->listed) = finding;
}

void findings_add(struct findings *findings, struct place place, bool is_problem, const char *words) {
    if (!findings->listed || findings->list[findings->listed - 1].place.part != place.part)
        findings->listed_of_part = 0;
    if (findings->listed < MOST_LISTED && findings->listed_of_part++ < MOST_OF_ONE_PART)
        list_finding(findings, (struct finding){place, words, is_problem});
    else
        findings->unlisted_problems += is_problem;
}

void findings_add_remark(struct findings *findings, enum table_remark kind, struct place first,
                         uint64_t count) {
    if (count && (!findings->remarks[kind].count || place_before(first, findings->remarks[kind].first)))
        findings->remarks[kind].first = first;
    findings->remarks[kind].count += count;
}

void findings_merge(struct findings *findings, const struct findings *other) {
    for (size_t i = 0; i < other->column_count; i++) {
        const struct found_column *column = &other->columns[i];
        struct found_column *own = find_column(findings, column->name, column->first);
        unit_record_merge(findings->arena, &own->units, &column->units);
        unit_record_merge(findings->arena, &own->input_units, &column->input_units);
    }
    for (size_t i = 0; i < other->listed; i++) list_finding(findings, other->list[i]);
    for (enum table_remark kind = 0; kind < REMARK_COUNT; kind++)
        findings_add_remark(findings, kind, other->remarks[kind].first, other->remarks[kind].count);
    findings->unlisted_problems += other->unlisted_problems;
    findings->rows += other->rows;
}

static int compare_columns(const void *a, const void *b) {
    return place_compare(((const struct found_column *)a)->first, ((const struct found_column *)b)->first);
}

static int compare_findings(const void *a, const void *b) {
    return place_compare(((const struct finding *)a)->place, ((const struct finding *)b)->place);
}

struct strings findings_column_names(struct findings *findings) {
    struct strings names = {0};
    if (findings->column_count)
        qsort(findings->columns, findings->column_count, sizeof *findings->columns, compare_columns);
    for (size_t i = 0; i < findings->column_count; i++)
        strings_add(findings->arena, &names, findings->columns[i].name);
    return names;
}

static void report_remarks(const struct findings *findings, struct dataset *data) {
    static const char *const words[REMARK_COUNT] = {
        [REMARK_SKIPPED] =
            "skipped %" PRIu64
            " line%s of titles, units, comments or logs (first, %s); aggregate --explain lists them",
        [REMARK_BETWEEN_ROWS] = "skipped %" PRIu64 " line%s between rows, taken for logs (first, %s)",
        [REMARK_SHORT_ROWS] = "added empty cells to %" PRIu64 " short row%s (first, %s)",
        [REMARK_TOTAL] =
            "found %" PRIu64 " total%s or the like of the rows above, which no statistic counts (first, %s)",
        [REMARK_MAYBE_TOTAL] = "kept %" PRIu64 " row%s that may be a total and no measurement (first, %s); "
                               "to leave it out, give its name to --skip or layout.skip",
        [REMARK_LAST_MATCH] = "took the last of several differing matches for %" PRIu64
                              " value%s of extract (first, %s); reduce chooses another",
        [REMARK_UNENDED] =
            "kept %" PRIu64 " last row%s with no line end, whose last value may be cut (first, %s)",
    };
    for (enum table_remark kind = 0; kind < REMARK_COUNT; kind++) {
        uint64_t count = findings->remarks[kind].count;
        if (count)
            dataset_remark(data, words[kind], count, plural(count),
                           dataset_place_name(data->arena, data, findings->remarks[kind].first));
    }
}

static void report_letter_case(const struct findings *findings, struct dataset *data) {
    struct id_map folded = {.arena = data->arena};
    const struct found_column **firsts =
        ARENA_NEW(data->arena, const struct found_column *, findings->column_count);
    for (size_t i = 0; i < findings->column_count; i++) {
        const struct found_column *column = &findings->columns[i];
        char *name = arena_strdup(data->arena, column->name);
        for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);
        const struct found_column **first = &firsts[id_map_add(&folded, text_id(text_of(name)))];
        if (!*first) *first = column;
        if ((*first)->first.part != column->first.part)
            dataset_remark(data,
                           "%s: \"%s\" differs from \"%s\" only in letter case, and is a column of its own",
                           dataset_place_name(data->arena, data, (struct place){column->first.part, 0}),
                           column->name, (*first)->name);
    }
}

void findings_report(struct findings *findings, struct dataset *data) {
    report_remarks(findings, data);
    report_letter_case(findings, data);
    for (size_t i = 0; i < findings->column_count; i++) {
        const struct found_column *column = &findings->columns[i];
        const char *conflict = unit_record_conflict(data, &column->input_units, column->name);
        if (conflict) dataset_problem(data, "%s; compute takes its numbers as they are", conflict);
    }
    if (findings->listed) qsort(findings->list, findings->listed, sizeof *findings->list, compare_findings);
    size_t unlisted = findings->unlisted_problems;
    for (size_t i = 0; i < findings->listed; i++) {
        const struct finding *finding = &findings->list[i];
        if (i >= MOST_LISTED)
            unlisted += finding->is_problem;
        else
            (finding->is_problem ? dataset_problem : dataset_remark)(
                data, "%s: %s", dataset_place_name(data->arena, data, finding->place), finding->words);
    }
    if (unlisted)
        dataset_problem(data, "left out %zu more row%s or file%s", unlisted, plural(unlisted),
                        plural(unlisted));
    if (!findings->rows && data->filter.count) dataset_remark(data, "no row matches --where");
    for (size_t i = 0; findings->rows && i < data->filter.count; i++) {
        const struct condition *condition = &data->filter.conditions[i];
        struct strings unmet = condition_unmet(data->arena, condition);
        if (unmet.count)
            dataset_remark(data, "--where: no row has %s=%s", condition->column,
                           strings_join(data->arena, unmet, ","));
    }
}
