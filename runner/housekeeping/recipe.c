#include "runner/housekeeping/recipe.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/builtin/template.h"
#include "runner/config/call.h"

#include <fcntl.h>

/* These options belong to one user, one machine or one moment. The site, partition and toolchain come from
 * the plan. */
static const char *const personal_options[] = {"--site", "--partition", "--toolchain", "--account",
                                               "--dir",  "--output",    "--format",    "--here",
                                               "--redo", "--where"};

/* The files, in the lists that export.files.rewrite takes. */
struct documents {
    struct strings texts, paths, bases, targets;
};

/* The options of all commands in one list, in which an empty word ends each command. */
struct commands {
    struct strings options, seen;
};

int recipe_choose(struct arena *arena, const struct export_request *request, struct recipe *recipe,
                  struct error *err) {
    struct strings sweeps = {0}, revisions = {0};
    const struct export_series *last = request->chosen;
    for (const struct export_series *one = request->chosen; one < request->chosen + request->count; one++) {
        strings_add_once(arena, &sweeps, one->store->sweep);
        strings_add_once(arena, &revisions, one->series->key.revision);
        if (strcmp(one->series->latest->created, last->series->latest->created) > 0) last = one;
    }
    *recipe = (struct recipe){.store = last->store, .plan = last->series->latest};
    if (sweeps.count > 1)
        return error_mistake(err, "an export holds one sweep, and these are %s; name one, as in %s",
                             strings_join(arena, sweeps, ", "), last->store->path);
    if (revisions.count > 1)
        return error_mistake(err, "an export holds one revision, and these are %zu; name one, as in %s@%s",
                             revisions.count, last->store->path, last->series->key.revision);
    if (*recipe->plan->sweep_file) return 0;
    return error_set(
        err,
        "%s has no copy of the sweep file, since qsweep 0.1.0 saved none. Run the sweep once more, "
        "which runs no finished point again, and then export it",
        recipe->plan->path);
}

static int add_document(struct arena *arena, struct documents *documents, const char *saved, const char *path,
                        const char *base, const char *target, struct error *err) {
    struct text text;
    if (strings_find(documents->targets, target) >= 0) return 0;
    if (file_read(arena, saved, &text, err) < 0) return -1;
    strings_add(arena, &documents->texts, text.data);
    strings_add(arena, &documents->paths, path);
    strings_add(arena, &documents->bases, base);
    strings_add(arena, &documents->targets, target);
    return 0;
}

/* A site is named by its file. */
static const char *site_file_name(struct arena *arena, const char *path) {
    return arena_printf(arena, "%s%s", path_name(path), same(path_ending(path), ".lua") ? "" : ".lua");
}

/* sites/NAME.lua extends a file in sites/NAME/, and so on down, since a site may extend one of its own name.
 */
static int add_site(struct arena *arena, struct documents *documents, const struct plan *plan,
                    struct error *err) {
    const char *folder = "sites";
    for (size_t i = plan->site_files.count; i-- > 0;) {
        const char *path = plan->site_files.items[i], *name = site_file_name(arena, path);
        const char *below = arena_printf(arena, "%.*s-extends", (int)(strlen(name) - strlen(".lua")), name);
        const char *base =
            i ? path_join(arena, below, site_file_name(arena, plan->site_files.items[i - 1])) : "";
        if (add_document(arena, documents, arena_printf(arena, "%s/site-%zu.lua", plan->path, i + 1), path,
                         base, path_join(arena, folder, name), err) < 0)
            return -1;
        folder = path_join(arena, folder, below);
    }
    return 0;
}

/* A file sweep.lua takes its folder's name, so either name gives the same sweep. */
static const char *sweep_file_name(struct arena *arena, const struct recipe *recipe,
                                   struct strings source_names) {
    const char *name = path_name(recipe->plan->sweep_file);
    if (strings_find(source_names, name) < 0) return name;
    return same(name, "sweep.lua") ? arena_printf(arena, "%s.lua", recipe->store->sweep) : "sweep.lua";
}

static int add_command(struct arena *arena, const struct export_request *request, const struct plan *plan,
                       struct commands *commands, struct error *err) {
    const struct strings personal = {(const char **)personal_options, COUNT_OF(personal_options)};
    struct strings given, options = {0};
    if (request->read_options(arena, plan->command, &given, err) < 0)
        return error_prefix(err, "%s", plan->path);
    if (*plan->series.partition)
        strings_add(arena, &options, arena_printf(arena, "--partition=%s", plan->series.partition));
    if (*plan->series.toolchain)
        strings_add(arena, &options, arena_printf(arena, "--toolchain=%s", plan->series.toolchain));
    for (size_t i = 0; i < given.count; i++)
        if (strings_find(personal, arena_copy(arena, given.items[i], strcspn(given.items[i], "="))) < 0)
            strings_add(arena, &options, given.items[i]);
    const char *line = strings_join(arena, options, "\n");
    if (strings_find(commands->seen, line) >= 0) return 0;
    strings_add(arena, &commands->seen, line);
    strings_add_all(arena, &commands->options, options);
    strings_add(arena, &commands->options, "");
    return 0;
}

/* A command that was given with another sweep file may not fit this one. */
static bool has_sweep_text(struct arena *arena, const struct plan *plan, const char *sweep) {
    struct error ignored = {0};
    struct text text;
    int rc = file_read(arena, path_join(arena, plan->path, "sweep.lua"), &text, &ignored);
    error_clear(&ignored);
    return rc == 0 && same(text.data, sweep);
}

/* Those of the last plan's site and label, on each partition and toolchain. */
static int add_commands(struct arena *arena, const struct export_request *request,
                        const struct recipe *recipe, const char *sweep, struct commands *commands,
                        struct error *err) {
    for (const struct export_series *one = request->chosen; one < request->chosen + request->count; one++) {
        if (one->store != recipe->store || !same(one->series->key.label, recipe->plan->series.label))
            continue;
        for (size_t i = 0; i < one->series->plan_count; i++) {
            const struct plan *plan = one->series->plans[i];
            bool was_a_trial = same(plan->scope, "narrowed") && !one->has_results[plan - one->store->plans];
            if (was_a_trial && (plan != one->series->latest || commands->seen.count)) continue;
            bool fits = plan == one->series->latest ||
                        (same(plan->purpose, "submit") && has_sweep_text(arena, plan, sweep));
            if (fits && plan->command.count && add_command(arena, request, plan, commands, err) < 0)
                return -1;
        }
    }
    return 0;
}

/* The variables that the runs inherited are part of their setup. A path or a hashed value cannot travel. */
static void add_inherited(struct arena *arena, struct recipe *recipe, struct strings *lines) {
    const struct plan *plan = recipe->plan;
    for (size_t i = 0; i < plan->setup_names.count; i++) {
        const char *name = plan_setup_variable(plan, i), *value = plan->setup_values.items[i];
        if (!name) continue;
        bool is_a_name = *name && !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                                     "abcdefghijklmnopqrstuvwxyz0123456789_")];
        if (!is_a_name || *value == '#' || strchr(value, '/'))
            strings_add(arena, &recipe->inherited, name);
        else
            strings_add(
                arena, lines,
                arena_printf(arena, "[[ -v %s ]] || export %s=%s\n", name, name, shell_word(arena, value)));
    }
}

static int write_run_script(struct arena *arena, const char *folder, struct strings options,
                            struct recipe *recipe, struct error *err) {
    const char *sweep = shell_word(arena, recipe->sweep_path), *site = shell_word(arena, recipe->site_path);
    struct strings lines = {0};
    struct buffer words = {.arena = arena};
    add_inherited(arena, recipe, &lines);
    for (size_t i = 0; i < options.count; i++) {
        if (*options.items[i]) {
            buffer_printf(&words, " %s", shell_word(arena, options.items[i]));
            continue;
        }
        strings_add(arena, &lines,
                    arena_printf(arena, "run \"$here\"/%s --site=\"$here\"/%s%s\n", sweep, site,
                                 buffer_string(&words)));
        strings_add(arena, &recipe->commands,
                    arena_printf(arena, "qsweep run %s --site=%s%s", sweep, site, buffer_string(&words)));
        words = (struct buffer){.arena = arena};
    }
    struct buffer script = {.arena = arena};
    template_fill(&script, "export/run.sh",
                  (const struct placeholder[]){{.name = "commands", .values = lines}, {0}});
    return file_write(path_join(arena, folder, "run.sh"), buffer_text(&script), O_EXCL, 0777, err);
}

static void take_findings(struct arena *arena, const struct config_value *rewritten, struct recipe *recipe) {
    const struct config_value *all = config_at(rewritten, "secrets"),
                              *known = config_at(rewritten, "distinctive");
    recipe->variables = config_texts(arena, rewritten, "variables");
    recipe->external = config_texts(arena, rewritten, "external");
    for (size_t i = 0; i < all->count; i++)
        strings_add_once(arena, &recipe->secret_names, config_text(&all->items[i], "name"));
    for (size_t i = 0; i < known->count; i++)
        *ARENA_PUSH(arena, recipe->secrets, recipe->secret_count) = (struct secret){
            .name = config_text(&known->items[i], "name"), .value = config_text(&known->items[i], "value")};
}

int recipe_write(struct arena *arena, const struct export_request *request, const char *folder,
                 const char *sources_folder, struct strings source_names, struct recipe *recipe,
                 struct error *err) {
    const struct plan *plan = recipe->plan;
    struct documents documents = {0};
    struct commands commands = {0};
    recipe->sweep_path = path_join(arena, sources_folder, sweep_file_name(arena, recipe, source_names));
    if (add_document(arena, &documents, path_join(arena, plan->path, "sweep.lua"), plan->sweep_file, "",
                     recipe->sweep_path, err) < 0 ||
        add_site(arena, &documents, plan, err) < 0)
        return -1;
    if (documents.texts.count < 2 || documents.targets.count < 2)
        return error_set(err, "%s: the plan names no site file", plan->path);
    recipe->sweep_text = documents.texts.items[0];
    recipe->site_path = documents.targets.items[1];
    if (add_commands(arena, request, recipe, recipe->sweep_text, &commands, err) < 0) return -1;
    for (size_t i = 0; i < request->count; i++)
        if (add_site(arena, &documents, request->chosen[i].series->latest, err) < 0) return -1;

    const struct lua_argument arguments[] = {
        {.name = "texts", .list = &documents.texts},
        {.name = "paths", .list = &documents.paths},
        {.name = "bases", .list = &documents.bases},
        {.name = "sources", .list = &source_names},
        {.name = "options", .list = &commands.options},
        {.name = "include", .list = &request->include},
        {0},
    };
    const struct config_value *rewritten = call_lua(arena, "export.files.rewrite", arguments, NULL, err);
    if (!rewritten) return -1;
    take_findings(arena, rewritten, recipe);
    struct strings texts = config_texts(arena, rewritten, "texts");
    for (size_t i = 0; i < texts.count; i++) {
        const char *path = path_join(arena, folder, documents.targets.items[i]);
        if (folder_make(path_folder(arena, path), err) < 0 ||
            file_write(path, text_of(texts.items[i]), O_EXCL, 0666, err) < 0)
            return -1;
    }
    return write_run_script(arena, folder, config_texts(arena, rewritten, "options"), recipe, err);
}
