#include "common/readers/fold.h"

#include <math.h>
#include <stdlib.h>

static struct strings way_names(void) {
    static const char *names[] = {"min", "max", "sum", "mean", "median", "first", "last"};
    return (struct strings){names, COUNT_OF(names)};
}

enum way way_of(const struct reading *reading, const char *column) {
    long position = strings_find(reading->reduce_names, column);
    if (position < 0) return WAY_NONE;
    return (enum way)(strings_find(way_names(), reading->reduce_ways.items[position]) + 1);
}

int ways_check(const struct reading *reading, struct error *err) {
    for (size_t i = 0; i < reading->reduce_names.count; i++)
        if (way_of(reading, reading->reduce_names.items[i]) == WAY_NONE)
            return error_mistake(err, "reduce.%s: \"%s\" is not min, max, sum, mean, median, first or last",
                                 reading->reduce_names.items[i], reading->reduce_ways.items[i]);
    return 0;
}

struct fold fold_make(struct arena *arena, enum way way) {
    return (struct fold){
        .way = way, .kept = {.arena = arena}, .unit = {.arena = arena}, .values = {.arena = arena}};
}

void fold_clear(struct fold *fold) {
    *fold = (struct fold){.way = fold->way, .kept = fold->kept, .unit = fold->unit, .values = fold->values};
    fold->kept.length = fold->unit.length = fold->values.length = 0;
}

static void keep(struct buffer *kept, struct text cell) {
    kept->length = 0;
    buffer_append(kept, cell.data, cell.length);
}

const char *fold_add(struct fold *fold, struct text cell) {
    bool is_first = fold->count++ == 0;
    fold->varies |= !is_first && !text_equal(cell, buffer_text(&fold->kept));
    if (fold->way == WAY_NONE || fold->way == WAY_LAST || is_first) keep(&fold->kept, cell);
    if (fold->way == WAY_NONE || fold->way >= WAY_FIRST) return NULL;
    struct number number;
    if (!number_read(cell, &number)) {
        fold->has_gap = true;
        return cell_is_missing(cell) || cell_is_failure(cell) ? NULL : "is not a number";
    }
    if (number.mark == MARK_COMMA_OR_THOUSANDS)
        return "has a comma that may be decimal or for thousands; set layout.decimal";
    if (!fold->numbers) keep(&fold->unit, number.unit);
    if (!text_equal(number.unit, buffer_text(&fold->unit)))
        return "has another unit than the values before it; choose one with the key units";
    if (!fold->numbers++ ||
        (fold->way == WAY_MIN ? number.value < fold->extreme : number.value > fold->extreme)) {
        fold->extreme = number.value;
        keep(&fold->kept, cell);
    }
    double total = fold->total + number.value;
    fold->lost += fabs(fold->total) >= fabs(number.value) ? fold->total - total + number.value
                                                          : number.value - total + fold->total;
    fold->total = total;
    if (fold->way == WAY_MEDIAN)
        buffer_append(&fold->values, (const char *)&number.value, sizeof number.value);
    return NULL;
}

static int compare_values(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

struct text fold_result(struct fold *fold) {
    if (fold->has_gap) return text_of("");
    if (fold->way < WAY_SUM || fold->way > WAY_MEDIAN || fold->count < 2) return buffer_text(&fold->kept);
    double value = isfinite(fold->total) ? fold->total + fold->lost : fold->total;
    if (fold->way == WAY_MEAN) value /= (double)fold->count;
    if (fold->way == WAY_MEDIAN) {
        double *values = (double *)fold->values.data;
        qsort(values, fold->count, sizeof *values, compare_values);
        value = values[(fold->count - 1) / 2] / 2 + values[fold->count / 2] / 2;
    }
    char space[NUMBER_SIZE];
    keep(&fold->kept, number_format(value, space));
    if (fold->unit.length) buffer_printf(&fold->kept, " %s", fold->unit.data);
    return buffer_text(&fold->kept);
}
