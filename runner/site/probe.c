#include "runner/site/probe.h"

#include "runner/builtin/template.h"
#include "runner/scheduler_shell/parts.h"

static const char *probe_functions(struct arena *arena) {
    struct buffer script = {.arena = arena};
    template_fill(&script, "probes/site.sh", NULL);
    return script.data;
}

int probe_software(struct buffer *answers, struct host *host, struct error *err) {
    struct arena *arena = answers->arena;
    struct text output;
    if (host_do(arena, host, "eval", STRINGS(probe_functions(arena), "probe_software"), &output, err) < 0)
        return -1;
    buffer_add(answers, output.data);
    return 0;
}

int probe_installed_schedulers(struct buffer *answers, struct host *host, struct error *err) {
    struct arena *arena = answers->arena;
    struct strings names = scheduler_names(arena);
    for (size_t i = 0; i < names.count; i++) {
        const struct scheduler_call call = {.address.scheduler = names.items[i], .function = "is_installed"};
        struct answer answer;
        if (scheduler_call(arena, host, &call, &answer, err) < 0) return -1;
        if (answer.status == 0)
            probe_add(answers, arena_printf(arena, "installed_%s", names.items[i]), text_of("yes"));
    }
    return 0;
}

int probe_scheduler(struct buffer *answers, struct host *host, const char *scheduler, struct error *err) {
    const struct scheduler_call call = {.address.scheduler = scheduler,
                                        .function = "probe_scheduler",
                                        .preamble = probe_functions(answers->arena)};
    struct answer answer;
    if (scheduler_call(answers->arena, host, &call, &answer, err) < 0) return -1;
    buffer_add(answers, answer.output.data);
    return 0;
}

void probe_add(struct buffer *answers, const char *name, struct text answer) {
    buffer_printf(answers, "%.*s\n#qsweep %s 0\n", TEXT_ARGS(answer), name);
}
