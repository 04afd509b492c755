#include "support.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void (*before_stop)(int status);

__attribute__((noreturn, format(printf, 2, 0))) static void stop(int status, const char *format,
                                                                 va_list args) {
    char message[512]; /* One write, so that the lines of several ranks do not mix. */
    vsnprintf(message, sizeof message, format, args);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    if (before_stop) before_stop(status);
    _Exit(status); /* Exit handlers would tear down a device runtime that other threads still use. */
}

void fail(const char *format, ...) {
    va_list args;
    va_start(args, format);
    stop(EXIT_FAILED, format, args);
}

void refuse(const char *format, ...) {
    va_list args;
    va_start(args, format);
    stop(EXIT_REFUSED, format, args);
}

double now_s(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_numbers(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
}

double median(double *values, size_t count) {
    sort_numbers(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void *allocate_zeroed(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) fail("cannot allocate %zu items of %zu bytes", count, size);
    return memory;
}

void require_memory(const char *place, size_t needed, size_t available) {
    if (needed > available)
        refuse("this needs %zu MiB of %s memory and %zu MiB are free; ask for a smaller size",
               divide_up(needed, MIB), place, available / MIB);
}

size_t host_memory_available(void) {
    static const char key[] = "MemAvailable:";
    size_t bytes = SIZE_MAX;
    FILE *file = fopen("/proc/meminfo", "r");
    if (!file) return bytes;
    for (char line[128]; fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0) bytes = strtoull(line + strlen(key), NULL, 10) * KIB;
    fclose(file);
    return bytes;
}

static struct {
    FILE *header, *rows;
    char *header_text, *rows_text;
    size_t header_size, rows_size;
    bool header_done, within_row;
} table;

static FILE *start_cell(const char *column) {
    if (!table.rows) {
        table.header = open_memstream(&table.header_text, &table.header_size);
        table.rows = open_memstream(&table.rows_text, &table.rows_size);
        if (!table.header || !table.rows) fail("cannot hold the table: %s", strerror(errno));
    }
    const char *separator = table.within_row ? "," : "";
    if (!table.header_done) fprintf(table.header, "%s%s", separator, column);
    fputs(separator, table.rows);
    table.within_row = true;
    return table.rows;
}

void csv_text(const char *column, const char *text) {
    FILE *row = start_cell(column);
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fputs(quote, row);
    for (; *text; text++) {
        if (*text == '"') fputc('"', row);
        fputc(*text, row);
    }
    fputs(quote, row);
}

void csv_count(const char *column, double whole_number) {
    FILE *row = start_cell(column);
    if (isfinite(whole_number)) fprintf(row, "%.0f", whole_number);
}

void csv_number(const char *column, double number) {
    FILE *row = start_cell(column);
    if (isfinite(number)) fprintf(row, number < 1e5 ? "%.6g" : "%.0f", number);
}

void csv_end_row(void) {
    fputc('\n', table.rows);
    table.header_done = true;
    table.within_row = false;
}

void csv_finish(void) {
    if (fclose(table.header) != 0 || fclose(table.rows) != 0 ||
        printf("%s\n%s", table.header_text, table.rows_text) < 0 || fflush(stdout) != 0)
        fail("cannot write the table: %s", strerror(errno));
    free(table.header_text);
    free(table.rows_text);
}
