#include "common/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Noreturn void out_of_memory(void) {
    fputs("qsweep: out of memory\n", stderr);
    _exit(1);
}

static char *format_message(const char *format, va_list arguments) {
    char *message;
    if (vasprintf(&message, format, arguments) < 0) out_of_memory();
    return message;
}

static int replace_message(struct error *err, char *message, bool mistake) {
    free(err->message);
    *err = (struct error){.message = message, .mistake = mistake};
    return -1;
}

int error_set(struct error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_message(format, arguments);
    va_end(arguments);
    return replace_message(err, message, false);
}

int error_mistake(struct error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_message(format, arguments);
    va_end(arguments);
    return replace_message(err, message, true);
}

int error_prefix(struct error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *prefix = format_message(format, arguments), *message;
    va_end(arguments);
    if (asprintf(&message, "%s: %s", prefix, err->message) < 0) out_of_memory();
    free(prefix);
    return replace_message(err, message, err->mistake);
}

int error_system(struct error *err, const char *verb, const char *path) {
    return error_set(err, "cannot %s %s: %s", verb, path, strerror(errno));
}

void error_clear(struct error *err) {
    replace_message(err, NULL, false);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_message(format, arguments);
    va_end(arguments);
    for (const char *line = message; *line;) {
        size_t length = strcspn(line, "\n");
        fprintf(stderr, "qsweep: %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    free(message);
}
