#include "runner/site/probe.h"

#include "runner/builtin/template.h"

int probe_ask(struct buffer *survey, struct host *host, const char *function, struct error *err) {
    struct buffer script = {.arena = survey->arena};
    template_fill(&script, "probes/site.sh", NULL);
    buffer_add(&script, function);
    struct text answers;
    if (host_do(survey->arena, host, "eval", STRINGS(script.data), &answers, err) < 0) return -1;
    buffer_add(survey, answers.data);
    return 0;
}

void probe_add(struct buffer *survey, const char *name, struct text answer) {
    buffer_printf(survey, "%.*s\n#qsweep %s 0\n", TEXT_ARGS(answer), name);
}
