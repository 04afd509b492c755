#include "runner/scheduler_shell/parts.h"

#include "common/base/shell.h"
#include "runner/builtin/embedded.h"
#include "runner/builtin/template.h"

struct strings scheduler_names(struct arena *arena) {
    struct strings names = {0};
    for (size_t i = 0; i < embedded_file_count; i++) {
        struct text path = text_of(embedded_files[i].path);
        if (!text_skip(&path, "lua/schedulers/")) continue;
        struct text name = text_cut(&path, '.');
        if (text_is(path, "lua") && !memchr(name.data, '/', name.length))
            strings_add(arena, &names, text_string(arena, name));
    }
    return names;
}

bool scheduler_exists(struct arena *arena, const char *name) {
    struct strings parts = strings_split(arena, name, ':');
    for (size_t i = 0; i < parts.count; i++)
        if (strings_find(scheduler_names(arena), parts.items[i]) < 0) return false;
    return parts.count > 0;
}

/* In INNER:OUTER, the file is that of INNER. */
static const char *file_of(struct arena *arena, struct text scheduler) {
    struct text inner = text_cut(&scheduler, ':');
    return arena_printf(arena, "schedulers/%.*s.sh", TEXT_ARGS(inner));
}

/* `enclosing` is the OUTER of INNER:OUTER, or NULL. */
static void add_own_lines(struct buffer *script, const char *file, const char *part, const char *enclosing) {
    struct buffer filled = {.arena = script->arena};
    template_fill(&filled, file, NULL);
    bool is_inside = false;
    for (struct text lines = buffer_text(&filled); lines.length;) {
        struct text line = text_cut(&lines, '\n');
        struct text words = text_trim(line);
        if (text_skip(&words, "# part: "))
            is_inside = text_is(words, part);
        else if (!is_inside)
            continue;
        else if (!text_skip(&words, "# as in: "))
            buffer_printf(script, "%.*s\n", TEXT_ARGS(line));
        else if (!text_is(words, "enclosing"))
            add_own_lines(script, file_of(script->arena, words), part, enclosing);
        else if (enclosing)
            scheduler_add_part(script, enclosing, part);
    }
}

void scheduler_add_part(struct buffer *script, const char *scheduler, const char *part) {
    struct arena *arena = script->arena;
    struct buffer own = {.arena = arena};
    struct buffer defaults = {.arena = arena};
    const char *colon = strchr(scheduler, ':');
    buffer_add(&own, "\n");
    add_own_lines(&own, file_of(arena, text_of(scheduler)), part, colon ? colon + 1 : NULL);
    add_own_lines(&defaults, "scheduler/defaults.sh", part, NULL);
    for (struct text lines = buffer_text(&defaults); lines.length;) {
        struct text line = text_cut(&lines, '\n');
        struct text rest = line;
        struct text head = text_cut(&rest, ' ');
        if (line.length && !strstr(own.data, arena_printf(arena, "\n%.*s ", TEXT_ARGS(head))))
            buffer_printf(script, "%.*s\n", TEXT_ARGS(line));
    }
    buffer_add(script, own.data + 1);
}

/* Those of every scheduler, since a job of one may submit to another. */
static void add_variable_removal(struct buffer *script) {
    struct strings names = scheduler_names(script->arena);
    buffer_add(script, "forget_enclosing_job() {\nlocal name\n");
    for (size_t i = 0; i < names.count; i++)
        add_own_lines(script, file_of(script->arena, text_of(names.items[i])), "variables", NULL);
    buffer_add(script, "}\n");
}

void scheduler_add_leaving_job(struct buffer *script) {
    add_variable_removal(script);
    buffer_add(script, "forget_enclosing_job\n");
}

static void assign(struct buffer *script, const char *name, const char *value) {
    buffer_printf(script, "%s=%s\n", name, shell_word(script->arena, value ? value : ""));
}

static void add_functions(struct buffer *script, const char *scheduler) {
    add_variable_removal(script);
    scheduler_add_part(script, scheduler, "login");
}

/* `functions` is shell text that defines the scheduler's functions. */
static const char *call_text(struct arena *arena, const struct scheduler_call *call, const char *functions) {
    struct buffer script = {.arena = arena};
    assign(&script, "qs_clusters", call->address.clusters);
    assign(&script, "qs_user", call->address.user);
    assign(&script, "qs_store", call->store);
    if (call->preamble) buffer_add(&script, call->preamble);
    buffer_printf(&script, "%s\n", functions);
    if (!call->in_enclosing_job) buffer_add(&script, "forget_enclosing_job\n");
    if (call->folder) buffer_printf(&script, "cd -- %s && ", shell_word(arena, call->folder));
    buffer_add(&script, call->function);
    shell_quote_all(&script, call->arguments);
    return script.data;
}

const char *scheduler_call_text(struct arena *arena, const struct scheduler_call *call) {
    struct buffer functions = {.arena = arena};
    add_functions(&functions, call->address.scheduler);
    return call_text(arena, call, functions.data);
}

/* All schedulers use the same names. So the host keeps, for each, one function that defines the others. */
int scheduler_call(struct arena *arena, struct host *host, const struct scheduler_call *call,
                   struct answer *answer, struct error *err) {
    struct strings names = strings_split(arena, call->address.scheduler, ':');
    const char *definer = arena_printf(arena, "qs_define_%s", strings_join(arena, names, "_in_"));
    if (!host_has_loaded(host, definer)) {
        struct buffer definition = {.arena = arena};
        buffer_printf(&definition, "%s() {\n", definer);
        add_functions(&definition, call->address.scheduler);
        buffer_add(&definition, "}\n");
        if (host_load(host, definer, buffer_text(&definition), err) < 0) return -1;
    }
    return host_run(arena, host, "eval", STRINGS(call_text(arena, call, definer)), answer, err);
}

int scheduler_run_outside_job(struct arena *arena, struct host *host, struct strings words,
                              struct answer *answer, struct error *err) {
    struct buffer script = {.arena = arena};
    scheduler_add_leaving_job(&script);
    shell_quote_all(&script, words);
    return host_run(arena, host, "eval", STRINGS(script.data), answer, err);
}
