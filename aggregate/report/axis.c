#include "aggregate/report/axis.h"

#include "aggregate/report/dates.h"
#include "aggregate/views/names.h"

#include <float.h>
#include <math.h>

enum { EXPONENT_FONT = 9 };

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
    const char *label = arena_printf(arena, "%.*g", digits, value);
    const char *exponent = strchr(label, 'e');
    if (!exponent) return label;
    bool is_negative = exponent[1] == '-';
    return arena_printf(arena, "%.*se%s%s", (int)(exponent - label), label, is_negative ? "-" : "",
                        exponent + 2 + (exponent[2] == '0'));
}

static void add_tick(struct arena *arena, struct axis *axis, double value, int digits, bool counts_bytes) {
    if (!isfinite(value)) return;
    *ARENA_PUSH(arena, axis->ticks, axis->tick_count) = (struct tick){
        .value = value, .label = counts_bytes ? bytes_label(arena, value) : tick_label(arena, value, digits)};
}

static double round_step(double least, bool is_binary) {
    if (is_binary) return exp2(ceil(log2(least)));
    double power = pow(10, floor(log10(least)));
    double lead = least / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

static struct axis linear_axis(struct arena *arena, struct axis_request request) {
    double low = request.from_zero ? fmin(request.extent.low, 0) : request.extent.low;
    double high = request.from_zero ? fmax(request.extent.high, 0) : request.extent.high;
    double size = fmax(fabs(low), fabs(high));
    if (size < 1e-300) {
        low = 0;
        high = size = 1;
    } else if (high - low <= size * 1e-12) {
        low = fmax(low - size / 2, -DBL_MAX);
        high = fmin(high + size / 2, DBL_MAX);
    }
    double gaps = (double)request.most_ticks - 1;
    double step = round_step(high / gaps - low / gaps, request.counts_bytes);
    double first = floor(low / step + 1e-9);
    double last = ceil(high / step - 1e-9);
    struct axis axis = {.low = fmax(first * step, -DBL_MAX), .high = fmin(last * step, DBL_MAX)};
    /* Either all labels have an exponent, or none has. */
    int digits = (int)fmax(fmax(axis.high, -axis.low) < 1e7 ? 7 : 1, ceil(log10(size / step)) + 2);
    for (int i = 0; i <= (int)fmin(last - first, 2 * gaps); i++)
        add_tick(arena, &axis, (first + i) * step + 0.0, digits, request.counts_bytes);
    /* 0.5, 1.0, 1.5 and not 0.5, 1, 1.5. */
    for (size_t i = 0; !request.counts_bytes && step < 1 && step > 9e-5 && size < 1e7 && i < axis.tick_count;
         i++)
        axis.ticks[i].label =
            arena_printf(arena, "%.*f", (int)ceil(-log10(step) - 1e-9), axis.ticks[i].value);
    return axis;
}

static struct tick power_of_ten(struct arena *arena, double power) {
    return (struct tick){.value = pow(10, power),
                         .label = "10",
                         .exponent = arena_printf(arena, "%s%.0f", power < 0 ? "−" : "", fabs(power))};
}

static struct axis log_axis(struct arena *arena, struct axis_request request) {
    double base = request.doubles ? 2 : 10;
    double unit = log(base);
    double first = floor(log(request.extent.lowest_positive) / unit + 1e-9);
    double last = fmax(ceil(log(request.extent.high) / unit - 1e-9), first + 1);
    struct axis axis = {.is_log = true, .low = first * unit, .high = last * unit};
    if (request.extent.low <= 0) {
        axis.floor_share = 0.12;
        *ARENA_PUSH(arena, axis.ticks, axis.tick_count) =
            (struct tick){.value = 0, .label = request.extent.low < 0 ? "≤ 0" : "0"};
    }
    int powers = (int)(last - first);
    int stride = (powers - 1) / (int)request.most_ticks + 1;
    bool has_exponents = !request.doubles && powers > 2 && (first < -3 || last > 4);
    for (int i = 0; i <= powers; i += stride) {
        double value = pow(base, first + i);
        if (has_exponents) {
            if (isfinite(value))
                *ARENA_PUSH(arena, axis.ticks, axis.tick_count) = power_of_ten(arena, first + i);
            continue;
        }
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

void axis_trim(struct axis *axis, struct extent extent) {
    double low = axis->is_log ? log(extent.lowest_positive) : extent.low;
    double high = axis->is_log ? log(extent.high) : extent.high;
    if (high / 2 - low / 2 <= fabs(high) * 1e-12 + DBL_MIN) return;
    axis->low = low;
    axis->high = high;
    size_t kept = 0;
    for (size_t i = 0; i < axis->tick_count; i++)
        if (fabs(axis_share(axis, axis->ticks[i].value) - 0.5) < 0.5 + 1e-9)
            axis->ticks[kept++] = axis->ticks[i];
    axis->tick_count = kept;
}

static void add_months(struct arena *arena, struct axis *axis, size_t most_ticks) {
    long first = date_month(axis->low - 1) + 1;
    long last = date_month(axis->high);
    long least = (last - first) / (long)most_ticks + 1;
    long stride = least <= 4 ? least : least <= 6 ? 6 : (least + 11) / 12 * 12;
    for (long month = first; month <= last; month++) {
        if (month % stride) continue;
        double day = date_of_month(month);
        *ARENA_PUSH(arena, axis->ticks, axis->tick_count) = (struct tick){
            .value = day, .label = arena_copy(arena, date_label(arena, day), strlen("2026-03"))};
    }
}

struct axis axis_of_dates(struct arena *arena, struct extent days, size_t most_ticks) {
    enum { WEEK = 7, LONGEST_WITH_DAYS = 200 };
    struct axis axis = {.low = floor(days.low), .high = days.high};
    if (axis.high <= axis.low) axis.low--;
    long newest = (long)floor(axis.high);
    long span = newest - (long)axis.low;
    if (span > LONGEST_WITH_DAYS) {
        add_months(arena, &axis, most_ticks);
        return axis;
    }
    long stride = span / (long)most_ticks + 1;
    if (stride > 4) stride = (stride + WEEK - 1) / WEEK * WEEK;
    for (long day = newest - span / stride * stride; day <= newest; day += stride)
        *ARENA_PUSH(arena, axis.ticks, axis.tick_count) =
            (struct tick){.value = (double)day, .label = date_label(arena, (double)day)};
    return axis;
}

double tick_width(const struct tick *tick) {
    return FONT * markup_width(tick->label) +
           (tick->exponent ? EXPONENT_FONT * markup_width(tick->exponent) : 0);
}

double axis_widest_label(const struct axis *axis) {
    double widest = 0;
    for (size_t i = 0; i < axis->tick_count; i++) widest = fmax(widest, tick_width(&axis->ticks[i]));
    return widest;
}

void axis_draw_label(struct canvas *canvas, double x, double y, const char *attributes,
                     const struct tick *tick) {
    if (!tick->exponent) {
        canvas_text(canvas, x, y, attributes, tick->label);
        return;
    }
    buffer_printf(&canvas->body,
                  "<text x=\"%.0f\" y=\"%.0f\"%s>%s<tspan dy=\"-4\" font-size=\"%d\">%s</tspan></text>\n", x,
                  y + FONT / 3.0, attributes, tick->label, EXPONENT_FONT, tick->exponent);
}

double axis_share(const struct axis *axis, double value) {
    if (axis->is_log && value <= 0) return 0;
    /* Halves, since the difference of two finite numbers may not be one. */
    double share =
        ((axis->is_log ? log(value) : value) / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2);
    return axis->floor_share + (1 - axis->floor_share) * share;
}
