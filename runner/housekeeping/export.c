#include "runner/housekeeping/export.h"

#include "common/base/files.h"
#include "runner/housekeeping/recipe.h"
#include "runner/housekeeping/snapshot.h"
#include "runner/points/campaign.h"
#include "runner/status/views.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TABLE_FILE "results.csv"

static const char *const secret_file_names[] = {
    ".env",        ".env.local", ".envrc",  ".netrc", ".pgpass",  ".git-credentials",
    ".npmrc",      ".pypirc",    "id_rsa",  "id_dsa", "id_ecdsa", "id_ed25519",
    "credentials", "*.p12",      "*.keytab"};

struct export {
    struct arena *arena;
    const struct export_request *request;
    const char *staged;         /* the folder while it is being written */
    const char *sources_folder; /* inside it */
    struct recipe recipe;
    struct snapshot snapshot;
    struct strings caveats; /* for the user now, and for the colleague later */
};

static int check_folder(struct arena *arena, const char *folder, struct error *err) {
    struct strings names = {0};
    int there = file_is_there(folder, err);
    if (there < 0 || (is_folder(folder) && folder_list(arena, folder, &names, err) < 0)) return -1;
    if (there && (names.count || !is_folder(folder)))
        return error_mistake(err, "-o %s exists already, and export overwrites nothing; name a new folder",
                             folder);
    const char *parent = path_folder(arena, folder);
    if (!is_folder(parent)) return error_mistake(err, "-o %s: there is no folder %s", folder, parent);
    if (store_around(arena, parent))
        return error_mistake(err, "-o %s lies in a run store; name another folder", folder);
    return 0;
}

static int copy_sources(struct export *export, struct error *err) {
    struct arena *arena = export->arena;
    const char *folder = path_join(arena, export->staged, export->sources_folder);
    if (folder_make(folder, err) < 0) return -1;
    if (!*export->recipe.plan->snapshot) return 0;
    struct views views;
    int rc = views_open(arena, STRINGS(export->recipe.store->path), false, &views, err);
    if (rc == 0 && (!views.count || views.items[0].absence))
        rc = error_set(err, "cannot get the sources of %s: %s", export->recipe.store->path,
                       views.count ? views.items[0].absence : "the store cannot be read");
    if (rc == 0)
        rc = snapshot_copy(arena, &views.items[0].place, export->recipe.plan, folder, &export->snapshot, err);
    views_close(&views);
    return rc;
}

/* Loads the exported files as the colleague will. */
static int check_revision(struct export *export, struct error *err) {
    struct arena *arena = export->arena;
    const struct recipe *recipe = &export->recipe;
    const struct series_key *key = &recipe->plan->series;
    const struct campaign_request request = {.sweep = path_join(arena, export->staged, recipe->sweep_path),
                                             .site = path_join(arena, export->staged, recipe->site_path),
                                             .partition = *key->partition ? key->partition : NULL,
                                             .toolchain = *key->toolchain ? key->toolchain : NULL,
                                             .account = "any"};
    struct campaign campaign;
    if (campaign_load(arena, &request, &campaign, err) < 0) {
        strings_add(arena, &export->caveats,
                    arena_printf(arena, "The revision could not be checked, since the sweep did not load: %s",
                                 err->message));
        error_clear(err);
        return 0;
    }
    if (same(campaign.revision, key->revision)) return 0;
    if (!recipe->secret_names.count && !recipe->variables.count && !strstr(recipe->sweep_text, "os.date"))
        return error_set(
            err,
            "the saved files of %s give the revision %s, and not %s, so one was purged or edited. To put a "
            "purged file back, run that revision once more; no point runs again",
            recipe->plan->path, campaign.revision, key->revision);
    strings_add(arena, &export->caveats,
                arena_printf(arena,
                             "The revision will not be %s. The sweep's commands held a secret, or they "
                             "depend on a variable or the date, or the store has lost a source.",
                             key->revision));
    return 0;
}

static const struct secret *secret_in(const struct recipe *recipe, struct text content) {
    for (const struct secret *secret = recipe->secrets; secret < recipe->secrets + recipe->secret_count;
         secret++)
        if (memmem(content.data, content.length, secret->value, strlen(secret->value))) return secret;
    return NULL;
}

/* Where the umask makes every file private, a file's mode says nothing. */
static bool is_private(const struct export *export, const struct listed_file *file) {
    const mode_t for_others = S_IRGRP | S_IROTH;
    struct stat plan;
    return !(file->mode & for_others) &&
           stat(path_join(export->arena, export->recipe.plan->path, "plan"), &plan) == 0 &&
           (plan.st_mode & for_others);
}

/* Sets `reason` if the file must stay behind. */
static int judge_source(const struct export *export, const struct listed_file *file, const char *path,
                        const char **reason, struct error *err) {
    static const char key_mark[] = "PRIVATE KEY-----\n";
    *reason = NULL;
    if (strings_find(export->request->include, file->name) >= 0) return 0;
    for (size_t i = 0; i < COUNT_OF(secret_file_names); i++)
        if (fnmatch(secret_file_names[i], path_name(file->name), 0) == 0) *reason = "such files hold secrets";
    if (is_private(export, file)) *reason = "only its owner may read it";
    struct arena scratch = {0};
    struct text content;
    int rc = file_read(&scratch, path, &content, err);
    const struct secret *secret = secret_in(&export->recipe, content);
    if (secret) *reason = arena_printf(export->arena, "it holds the value of %s", secret->name);
    if (memmem(content.data, content.length, key_mark, strlen(key_mark))) *reason = "it holds a private key";
    arena_free(&scratch);
    return rc;
}

static int withhold_sources(struct export *export, struct error *err) {
    struct arena *arena = export->arena;
    for (size_t i = 0; i < export->snapshot.count; i++) {
        const struct listed_file *file = &export->snapshot.files[i];
        const char *inside = path_join(arena, export->sources_folder, file->name), *reason;
        const char *path = path_join(arena, export->staged, inside);
        if (judge_source(export, file, path, &reason, err) < 0) return -1;
        if (!reason) continue;
        if (unlink(path) != 0) return error_system(err, "remove", path);
        strings_add(arena, &export->caveats,
                    arena_printf(arena,
                                 "%s was left out, since %s. The revision differs without it. "
                                 "To send it, export with --include %s.",
                                 inside, reason, file->name));
    }
    return 0;
}

/* A secret reaches the table as a parameter, or when a point prints it. */
static int redact_table(const struct export *export, const char *path, struct error *err) {
    struct text rest;
    if (!export->recipe.secret_count) return 0;
    if (file_read(export->arena, path, &rest, err) < 0) return -1;
    for (size_t i = 0; i < export->recipe.secret_count; i++) {
        const struct secret *secret = &export->recipe.secrets[i];
        struct buffer redacted = {.arena = export->arena};
        size_t length = strlen(secret->value);
        for (const char *found; (found = memmem(rest.data, rest.length, secret->value, length));) {
            size_t before = (size_t)(found - rest.data);
            buffer_append(&redacted, rest.data, before);
            buffer_printf(&redacted, "${%s}", secret->name);
            rest = (struct text){found + length, rest.length - before - length};
        }
        if (!redacted.length) continue;
        buffer_append(&redacted, rest.data, rest.length);
        rest = buffer_text(&redacted);
    }
    return file_write(path, rest, O_TRUNC, 0666, err);
}

static void add_caveat_about(struct export *export, struct strings names, const char *before,
                             const char *after) {
    struct arena *arena = export->arena;
    if (names.count)
        strings_add(arena, &export->caveats,
                    arena_printf(arena, "%s%s.%s", before, strings_join(arena, names, ", "), after));
}

static int write_readme(const struct export *export, struct error *err) {
    const struct recipe *recipe = &export->recipe;
    const struct plan *plan = recipe->plan;
    struct buffer page = {.arena = export->arena};
    buffer_printf(&page,
                  "# %s\n\nThis is revision %s of the sweep, as it was submitted on %.10s on the site %s.\n",
                  recipe->store->sweep, plan->series.revision, plan->created, recipe->store->site);
    if (*plan->commit) buffer_printf(&page, "Its sources were at commit %s.\n", plan->commit);
    buffer_printf(&page,
                  "\nTo run it on your own machine, with qsweep installed:\n\n"
                  "    ./run.sh --site YOUR_SITE\n\n`--site local` needs no scheduler. Without `--site`, it "
                  "runs:\n\n    %s\n\n"
                  "| Path | Holds |\n|---|---|\n| `%s/` | the sweep file and its sources |\n| `sites/` | the "
                  "site files |\n"
                  "| `" TABLE_FILE "` | the results that were measured |\n",
                  strings_join(export->arena, recipe->commands, "\n    "), export->sources_folder);
    if (export->caveats.count)
        buffer_printf(&page, "\n## Before you run it\n\n- %s\n",
                      strings_join(export->arena, export->caveats, "\n- "));
    return file_write(path_join(export->arena, export->staged, "README.md"), buffer_text(&page), O_EXCL, 0666,
                      err);
}

static int fill_folder(struct export *export, struct error *err) {
    struct arena *arena = export->arena;
    const struct export_request *request = export->request;
    const char *table = path_join(arena, export->staged, TABLE_FILE);
    if (folder_make(export->staged, err) < 0 || request->write_table(request->context, table, err) < 0 ||
        copy_sources(export, err) < 0)
        return -1;
    struct strings names = {0};
    for (size_t i = 0; i < export->snapshot.count; i++)
        strings_add(arena, &names, export->snapshot.files[i].name);
    if (recipe_write(arena, request, export->staged, export->sources_folder, names, &export->recipe, err) < 0)
        return -1;
    const struct recipe *recipe = &export->recipe;
    add_caveat_about(
        export, recipe->secret_names, "These look like secrets, and were replaced by variables: ",
        " Set them where the jobs are submitted. To send one as it is, export with --include NAME.");
    add_caveat_about(export, recipe->variables, "The files read these variables: ", "");
    add_caveat_about(export, recipe->inherited,
                     "The runs inherited these variables, which run.sh does not set: ",
                     " Their values are private, or hold paths of that machine.");
    add_caveat_about(export, recipe->external, "These external files are not included: ", "");
    if (check_revision(export, err) < 0 || withhold_sources(export, err) < 0 ||
        redact_table(export, table, err) < 0)
        return -1;
    return write_readme(export, err);
}

/* A file sweep.lua takes its folder's name, so the folder is named after the sweep. */
static const char *sources_folder_of(struct arena *arena, const char *sweep) {
    bool is_taken = strings_find(STRINGS("sites", "runs", "run.sh", "README.md", TABLE_FILE), sweep) >= 0;
    return is_taken ? path_join(arena, "sweep", sweep) : sweep;
}

int export_write(struct arena *arena, const struct export_request *request, struct error *err) {
    struct export export = {.arena = arena, .request = request};
    const char *target = path_absolute(arena, request->folder);
    if (!target) return error_system(err, "find", request->folder);
    if (check_folder(arena, request->folder, err) < 0 ||
        recipe_choose(arena, request, &export.recipe, err) < 0)
        return -1;
    /* Secrets lie in it until they are taken out, so nobody else may enter it. */
    const char *hidden = arena_printf(arena, "%s/.staged-%s", path_folder(arena, target), random_name(arena));
    if (mkdir(hidden, S_IRWXU) != 0) return error_system(err, "create", request->folder);
    export.staged = path_join(arena, hidden, path_name(target));
    export.sources_folder = sources_folder_of(arena, export.recipe.store->sweep);
    int rc = fill_folder(&export, err);
    if (rc == 0 && rename(export.staged, target) != 0) rc = error_system(err, "create", request->folder);
    folder_remove(hidden);
    if (rc < 0) return -1;
    for (size_t i = 0; i < export.caveats.count; i++) note("%s", export.caveats.items[i]);
    note("exported revision %s of %s; to run it elsewhere: %s --site SITE",
         export.recipe.plan->series.revision, export.recipe.store->sweep,
         path_join(arena, request->folder, "run.sh"));
    return 0;
}
