#include "runner/site/inquiry.h"

#include "runner/render/template.h"

int inquire(struct buffer *survey, struct host *host, const char *function, struct error *err) {
    struct buffer script = {.arena = survey->arena};
    template_fill(&script, "site_survey.sh", NULL);
    buffer_add(&script, function);
    struct text answers;
    if (host_do(survey->arena, host, "eval", STRINGS(script.data), &answers, err) < 0) return -1;
    buffer_add(survey, answers.data);
    return 0;
}

void inquiry_add(struct buffer *survey, const char *name, struct text answer) {
    buffer_printf(survey, "%.*s\n#qsweep %s 0\n", TEXT_ARGS(answer), name);
}

const struct datum *inquiry_call(struct arena *arena, const char *function, const struct args *args,
                                 const struct buffer *survey, struct error *err) {
    static const struct cli_option survey_option[] = {{.name = "survey", .value = "TEXT"}, {0}};
    struct command command = *args->command;
    size_t groups = 0;
    while (groups < OPTION_GROUPS - 1 && command.options[groups]) groups++;
    command.options[groups] = survey_option;

    struct args extended = {.command = &command, .operands = args->operands};
    for (size_t i = 0; i <= args->names.count; i++) {
        bool is_given = i < args->names.count;
        strings_add(arena, &extended.names, is_given ? args->names.items[i] : "survey");
        strings_add(arena, &extended.values, is_given ? args->values.items[i] : buffer_string(survey));
    }
    return call_lua(arena, function, &extended, NULL, err);
}
