#include "aggregate/report/axis.h"

#include "aggregate/views/names.h"

#include <float.h>
#include <math.h>

void extent_add(struct extent *extent, double value) {
    int power;
    extent->low = extent->has_values ? fmin(extent->low, value) : value;
    extent->high = extent->has_values ? fmax(extent->high, value) : value;
    if (value > 0 && (extent->lowest_positive == 0 || value < extent->lowest_positive))
        extent->lowest_positive = value;
    extent->has_odd_values |= value != 0 && frexp(value, &power) != 0.5;
    extent->has_values = true;
}

static const char *tick_label(struct arena *arena, double value, int digits) {
    const char *label = arena_printf(arena, "%.*g", digits, value), *exponent = strchr(label, 'e');
    if (!exponent) return label;
    bool is_negative = exponent[1] == '-';
    return arena_printf(arena, "%.*se%s%s", (int)(exponent - label), label, is_negative ? "-" : "",
                        exponent + 2 + (exponent[2] == '0'));
}

static void add_tick(struct arena *arena, struct axis *axis, double value, int digits, bool counts_bytes) {
    if (!isfinite(value)) return;
    *ARENA_PUSH(arena, axis->ticks, axis->tick_count) =
        (struct tick){value, counts_bytes ? bytes_label(arena, value) : tick_label(arena, value, digits)};
}

static double round_step(double least, bool is_binary) {
    if (is_binary) return exp2(ceil(log2(least)));
    double power = pow(10, floor(log10(least))), lead = least / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

static struct axis linear_axis(struct arena *arena, struct axis_request request) {
    double low = request.extent.low, high = request.extent.high;
    if (request.from_zero) low = fmin(low, 0), high = fmax(high, 0);
    double size = fmax(fabs(low), fabs(high));
    if (size < 1e-300) high = size = 1, low = 0;
    if (high - low <= size * 1e-12)
        low = fmax(low - size / 2, -DBL_MAX), high = fmin(high + size / 2, DBL_MAX);
    double gaps = (double)request.most_ticks - 1;
    double step = round_step(high / gaps - low / gaps, request.counts_bytes);
    double first = floor(low / step + 1e-9), last = ceil(high / step - 1e-9);
    struct axis axis = {.low = fmax(first * step, -DBL_MAX), .high = fmin(last * step, DBL_MAX)};
    /* Either all labels have an exponent, or none has. */
    int digits = (int)fmax(fmax(axis.high, -axis.low) < 1e7 ? 7 : 1, ceil(log10(size / step)) + 2);
    for (int i = 0; i <= (int)fmin(last - first, 2 * gaps); i++)
        add_tick(arena, &axis, (first + i) * step + 0.0, digits, request.counts_bytes);
    return axis;
}

static struct axis log_axis(struct arena *arena, struct axis_request request) {
    double base = request.doubles ? 2 : 10, unit = log(base);
    double first = floor(log(request.extent.lowest_positive) / unit + 1e-9);
    double last = fmax(ceil(log(request.extent.high) / unit - 1e-9), first + 1);
    struct axis axis = {.is_log = true, .low = first * unit, .high = last * unit};
    if (request.extent.low <= 0) {
        axis.floor_share = 0.12;
        *ARENA_PUSH(arena, axis.ticks, axis.tick_count) =
            (struct tick){0, request.extent.low < 0 ? "≤ 0" : "0"};
    }
    int powers = (int)(last - first), stride = (powers - 1) / (int)request.most_ticks + 1;
    for (int i = 0; i <= powers; i += stride) {
        double value = pow(base, first + i);
        add_tick(arena, &axis, value, request.doubles ? 10 : 6, request.counts_bytes && request.doubles);
        if (request.doubles || powers > 2 || i == powers) continue;
        add_tick(arena, &axis, 2 * value, 6, false);
        add_tick(arena, &axis, 5 * value, 6, false);
    }
    return axis;
}

struct axis axis_make(struct arena *arena, struct axis_request request) {
    return request.scale == SCALE_LOG && request.extent.high > 0 ? log_axis(arena, request)
                                                                 : linear_axis(arena, request);
}

double axis_share(const struct axis *axis, double value) {
    if (axis->is_log && value <= 0) return 0;
    /* Halves, since the difference of two finite numbers may not be one. */
    double share =
        ((axis->is_log ? log(value) : value) / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2);
    return axis->floor_share + (1 - axis->floor_share) * share;
}
