#include "aggregate/report/speedup_figure.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/families.h"
#include "aggregate/stats/scaling.h"

#include <ctype.h>
#include <math.h>

const char *const ratio_names[RATIO_COUNT] = {[RATIO_SPEEDUP] = "speedup", [RATIO_EFFICIENCY] = "efficiency"};

/* Resources that change together count as one: the one with most values. */
static bool is_scaled(struct arena *arena, const struct section *section, size_t column) {
    const struct summary_column *columns = section->summary.columns;
    if (columns[column].role != ROLE_RESOURCE || !section->sizes[column] || !section_varies(section, column))
        return false;
    for (size_t i = 0; i < section->summary.column_count; i++) {
        size_t own = columns[column].levels.count;
        size_t other = columns[i].levels.count;
        if (columns[i].role != ROLE_RESOURCE || other < own || (other == own && i >= column)) continue;
        bool *given = ARENA_NEW(arena, bool, section->summary.column_count);
        for (size_t j = 0; j < section->summary.column_count; j++)
            given[j] = j == i || columns[j].role == ROLE_TAG;
        if (section_determines(section, given, column)) return false;
    }
    return true;
}

/* The parameter from which the sweep computes a resource, as it may compute cpus_per_task from `threads`; or
 * else the resource itself. A baseline is of that parameter, since rows with unlike parameters are never
 * matched. */
static size_t leader_of(struct arena *arena, const struct section *section, size_t resource) {
    const struct summary_column *columns = section->summary.columns;
    for (size_t i = 0; i < section->summary.column_count; i++) {
        if (columns[i].role != ROLE_PARAMETER || columns[i].is_derived || !section->sizes[i] ||
            !section_varies(section, i) || section_states_problem(section, i))
            continue;
        bool *given = ARENA_NEW(arena, bool, section->summary.column_count);
        for (size_t j = 0; j < section->summary.column_count; j++)
            given[j] = j == resource || columns[j].role == ROLE_TAG;
        if (section_determines(section, given, i)) return i;
    }
    return resource;
}

struct strings speedup_columns(struct arena *arena, const struct section *section) {
    struct strings names = {0};
    for (size_t i = 0; i < section->summary.column_count; i++)
        if (is_scaled(arena, section, i))
            strings_add_once(arena, &names, section->summary.columns[leader_of(arena, section, i)].name);
    return names;
}

/* The column on the axis if the section scales over it, else one that it does scale over, else the one on the
 * axis unless that is the size of the problem. -1 if there is none. */
static long default_baseline_column(struct arena *arena, const struct layout *layout) {
    const struct section *section = layout->section;
    struct strings scaled = speedup_columns(arena, section);
    if (layout->x >= 0 && strings_find(scaled, section->summary.columns[layout->x].name) >= 0)
        return layout->x;
    if (scaled.count) return summary_find_column(&section->summary, scaled.items[0]);
    return layout->x >= 0 && !section_states_problem(section, (size_t)layout->x) ? layout->x : -1;
}

/* That column's smallest value above 0. The baseline has no column if there is none. */
static struct baseline default_baseline(struct arena *arena, const struct layout *layout) {
    long position = default_baseline_column(arena, layout);
    if (position < 0) return (struct baseline){0};
    const struct summary_column *column = &layout->section->summary.columns[position];
    struct baseline baseline = {0};
    for (size_t i = 0; i + 1 < column->levels.count && !baseline.columns.count; i++) {
        if (!(layout->section->sizes[position][i] > 0)) continue;
        strings_add(arena, &baseline.columns, column->name);
        strings_add(arena, &baseline.values, column->levels.items[i]);
    }
    return baseline;
}

/* True if the baseline is a place on the axis, and not one of the series. */
static bool lies_on_axis(struct arena *arena, const struct layout *layout, const struct baseline *baseline) {
    if (layout->x < 0) return false;
    const struct summary *summary = &layout->section->summary;
    bool *given = ARENA_NEW(arena, bool, summary->column_count);
    given[layout->x] = true;
    for (size_t i = 0; i < baseline->columns.count; i++) {
        long column = summary_find_column(summary, baseline->columns.items[i]);
        if (column == layout->x || section_determines(layout->section, given, (size_t)column)) return true;
    }
    return false;
}

static struct plot_value ratio_of(const struct scaling *scaling, enum ratio ratio, size_t count) {
    bool is_speedup = ratio == RATIO_SPEEDUP;
    double value = is_speedup ? scaling->speedup : scaling->efficiency;
    double low = is_speedup ? scaling->speedup_low : scaling->efficiency_low;
    double high = is_speedup ? scaling->speedup_high : scaling->efficiency_high;
    if (!isfinite(value)) return (struct plot_value){0};
    if (!isfinite(low) || !isfinite(high) || low == high)
        return (struct plot_value){.count = count, .value = value, .low = value, .high = value};
    return (struct plot_value){
        .count = count, .value = value, .low = low, .high = high, .interval_level = RATIO_INTERVAL_LEVEL};
}

/* One line can show the ideal only if all that is drawn at one x has the same ideal. */
static void find_ideal(struct arena *arena, const struct layout *layout, const struct summary *own,
                       const struct scaling *scalings, struct figure *figure) {
    size_t x = (size_t)layout->x;
    size_t count = own->columns[x].levels.count;
    double *ideals = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < own->row_count; i++) {
        double ideal = scalings[i].ideal;
        double *known = &ideals[section_level(layout->section, own->rows[i].group, x)];
        if (!isfinite(scalings[i].speedup) || !isfinite(ideal)) continue;
        if (*known != 0 && fabs(*known - ideal) > 1e-9 * ideal) return;
        *known = ideal;
    }
    for (size_t i = 0; i < count; i++)
        if (ideals[i] > 0 && layout->section->sizes[x][i] > 0)
            *ARENA_PUSH(arena, figure->ideal, figure->ideal_count) =
                (struct plot_point){.x = layout->section->sizes[x][i], .y = ideals[i]};
    if (figure->ideal_count < 2) figure->ideal_count = 0;
}

static const char *explain_reference(struct arena *arena, const struct section *section,
                                     const struct figure *figure, enum ratio ratio) {
    if (ratio == RATIO_SPEEDUP && !figure->ideal_count) return "";
    const char *work = summary_work(&section->summary, 0);
    if (!*work) return " The grey line is the ideal for a fixed amount of work.";
    return arena_printf(
        arena, " Times count per unit of work, which grows with %s. The grey line is the ideal.", work);
}

/* A size that changes along with `column` and is not known to be the work, or NULL. Times of two sizes give
 * no speedup. */
static const char *changing_problem(struct arena *arena, const struct section *section,
                                    const struct summary *own, const char *column) {
    if (*summary_work(own, 0) || !own->row_count || row_direction(own, own->rows) != DIRECTION_LOWER)
        return NULL;
    struct families families = families_find(
        arena, own, (struct family_request){.varying = STRINGS(column), .with_followers = true});
    for (size_t i = 0; i < own->column_count; i++)
        if (strings_find(families.followers, own->columns[i].name) >= 0 && section_states_problem(section, i))
            return own->columns[i].name;
    return NULL;
}

/* For each row of `own`. NULL, with an obstacle in the figure, if there are none. */
static const struct scaling *scale(struct arena *arena, const struct section *section,
                                   const struct summary *own, const struct baseline *baseline,
                                   struct ratio_request asked, struct figure *figure) {
    const char *metric = own->metrics[own->rows->metric].name;
    const char *name = ratio_names[asked.ratio];
    const char *column = baseline->columns.items[0];
    const char *problem = asked.baseline ? NULL : changing_problem(arena, section, own, column);
    if (problem) {
        figure->obstacle = arena_printf(
            arena,
            "There is no %s of %s, since %s changes with %s. If the work grows with %s, add --work %s. "
            "If the work stays the same, add --baseline %s",
            name, metric, problem, column, problem, problem, baseline_name(arena, baseline));
        return NULL;
    }
    if (!row_direction(own, own->rows)) {
        figure->obstacle = ask_for_direction(arena, arena_printf(arena, "For the %s", name),
                                             asked.is_asked_for ? "metric" : "y", metric);
        return NULL;
    }
    struct dataset listener = source_listener(arena, section->source);
    struct error err = {0};
    const struct scaling *scalings = scaling_against(arena, &listener, own, baseline, &err);
    if (!scalings) figure->obstacle = arena_strdup(arena, err.message);
    error_clear(&err);
    return scalings;
}

struct ratios {
    struct plot_value *values; /* for each group */
    size_t lacking, compared;  /* the rows that have no ratio, and those that have one and are no baseline */
    bool has_speedups;
};

/* Where the baseline is not on the axis, the grey line stands for it. */
static struct ratios gather_ratios(struct arena *arena, const struct summary *own,
                                   const struct scaling *scalings, enum ratio ratio, bool shows_baseline) {
    struct ratios ratios = {.values = ARENA_NEW(arena, struct plot_value, own->group_count)};
    for (size_t i = 0; i < own->row_count; i++) {
        struct plot_value value = ratio_of(&scalings[i], ratio, own->rows[i].statistics.count);
        ratios.lacking += !value.count;
        if (shows_baseline || !scalings[i].is_baseline) ratios.values[own->rows[i].group] = value;
        if (scalings[i].is_baseline) continue;
        ratios.compared += value.count > 0;
        ratios.has_speedups |= isfinite(scalings[i].speedup);
    }
    return ratios;
}

struct figure figure_of_ratio(struct arena *arena, const struct figure_request *request,
                              struct ratio_request asked) {
    const struct layout *layout = request->layout;
    const struct section *section = layout->section;
    const char *metric = section->summary.metrics[request->metric].name;
    const char *name = ratio_names[asked.ratio];
    struct figure figure = figure_start(arena, request, "");
    figure.title =
        arena_printf(arena, "%c%s of %s over %s", toupper(name[0]), name + 1, metric, figure.x_title);
    figure.y_title = name;
    struct baseline baseline = asked.baseline ? *asked.baseline : default_baseline(arena, layout);
    if (!baseline.columns.count) {
        figure.obstacle =
            arena_printf(arena, "For the %s, say what to compare with: --baseline COLUMN=VALUE", name);
        return figure;
    }
    struct summary own = section_summary_of_metric(arena, section, request->metric);
    const struct scaling *scalings = scale(arena, section, &own, &baseline, asked, &figure);
    if (!scalings) return figure;
    const char *against = baseline_name(arena, &baseline);
    bool is_along_x = lies_on_axis(arena, layout, &baseline);
    struct ratios ratios = gather_ratios(arena, &own, scalings, asked.ratio, is_along_x);
    if (!ratios.compared) {
        const char *cause = ratios.has_speedups
                                ? "efficiency needs a baseline that is a number of cores or GPUs"
                                : "no other row has the same parameters as a baseline";
        figure.obstacle =
            arena_printf(arena, "There is no %s of %s against %s: %s", name, metric, against, cause);
        return figure;
    }
    if (ratios.lacking)
        strings_add(arena, &figure.omissions,
                    arena_printf(arena, "%zu point%s with nothing to compare at %s", ratios.lacking,
                                 plural(ratios.lacking), against));
    figure_fill(arena, request, ratios.values, &figure);
    if (is_along_x && asked.ratio == RATIO_SPEEDUP) find_ideal(arena, layout, &own, scalings, &figure);
    figure.reference = figure.ideal_count ? 0 : 1;
    figure.reference_name = figure.ideal_count || asked.ratio == RATIO_EFFICIENCY ? "ideal" : against;
    figure.meaning = arena_printf(arena, "Ratios of the medians of %s, against %s.%s%s", metric, against,
                                  figure_explain_spread(arena, &figure),
                                  explain_reference(arena, section, &figure, asked.ratio));
    return figure;
}
