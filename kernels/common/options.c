#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support.h"

enum { FIRST_ROW = 256 }; /* Above every character that getopt_long returns. */

static const struct {
    const char *suffix;
    size_t factor;
} units[] = {{"", 1},           {"B", 1},     {"KiB", KIB},    {"MiB", MIB},      {"GiB", GIB},
             {"TiB", KIB *GIB}, {"kB", 1000}, {"MB", 1000000}, {"GB", 1000000000}};

/* The text lasts until the next call. */
static const char *list_choices(const struct option_row *row) {
    static char text[256];
    size_t used = 0;
    for (int i = 0; row->choices[i] && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", i ? "|" : "", row->choices[i]);
    return text;
}

static void set_choice(const struct option_row *row, const char *text) {
    for (*row->choice = 0; row->choices[*row->choice]; ++*row->choice)
        if (strcasecmp(row->choices[*row->choice], text) == 0) return;
    refuse("--%s: expected %s, found \"%s\"", row->name, list_choices(row), text);
}

static void set_number(const struct option_row *row, const char *text) {
    char *suffix;
    size_t number =
        strtoull(text, &suffix, 10); /* Overflow gives the largest value, which is out of range. */
    suffix += strspn(suffix, " ");
    for (size_t i = 0; isdigit((unsigned char)*text) && i < COUNT_OF(units); i++) {
        if (strcasecmp(suffix, units[i].suffix) != 0) continue;
        if (number > row->max / units[i].factor || number * units[i].factor < row->min)
            refuse("--%s: expected %zu to %zu, found %s", row->name, row->min, row->max, text);
        *row->number = number * units[i].factor;
        return;
    }
    refuse("--%s: expected a whole number such as 64, 32kB or 2GiB, found \"%s\"", row->name, text);
}

static void print_help(const struct usage *usage) {
    printf("Usage: %s [OPTION]...\n%s\n\n", program_invocation_short_name, usage->purpose);
    for (const struct option_row *row = usage->rows; row < usage->rows + usage->count; row++) {
        if (row->choices)
            printf("  --%s %s (default %s)\n", row->name, list_choices(row), row->choices[*row->choice]);
        else
            printf("  --%s N (default %zu)\n", row->name, *row->number);
        printf("        %s\n", row->help);
    }
    printf("\nN may end in KiB, MiB, GiB, kB, MB or GB. The table goes to stdout as CSV.\n"
           "Exit status: 0, measured and verified; 1, a call or a check failed; 2, refused.\n\n"
           "Example: %s\n",
           usage->example);
}

void options_parse(const struct usage *usage, int argc, char **argv) {
    struct option *known = allocate_zeroed(usage->count + 2, sizeof *known);
    for (size_t i = 0; i < usage->count; i++)
        known[i] = (struct option){usage->rows[i].name, required_argument, NULL, FIRST_ROW + (int)i};
    known[usage->count] = (struct option){"help", no_argument, NULL, 'h'};

    for (int found; (found = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (found == 'h') {
            print_help(usage);
            exit(0);
        }
        if (found == ':') refuse("%s needs a value", argv[optind - 1]);
        if (found < FIRST_ROW && optopt) refuse("unknown option -%c; see --help", optopt);
        if (found < FIRST_ROW) refuse("unknown option %s; see --help", argv[optind - 1]);
        const struct option_row *row = &usage->rows[found - FIRST_ROW];
        (row->choices ? set_choice : set_number)(row, optarg);
    }
    if (optind < argc) refuse("unexpected argument \"%s\"; see --help", argv[optind]);
    free(known);
}
