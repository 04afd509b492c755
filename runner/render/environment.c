#include "runner/render/environment.h"

#include "common/base/shell.h"

static void assign(struct buffer *script, const char *before, const char *name, const char *value,
                   enum shell_expansion expansion) {
    buffer_printf(script, "%s%s=", before, name);
    shell_expand(script, value, expansion);
    buffer_add(script, "\n");
}

static void load_modules(struct buffer *script, const struct site *site) {
    struct strings modules = site->modules;
    if (!modules.count) return;
    buffer_add(script, "find_module_command\n");
    if (site->purge_modules) buffer_add(script, "module purge\n");
    for (size_t i = 0; i < modules.count; i++) {
        buffer_add(script, "module load ");
        shell_quote(script, text_of(modules.items[i]));
        buffer_add(script, " >\"$qs_module_log\" 2>&1; check_loaded $? ");
        shell_quote(script, text_of(modules.items[i]));
        buffer_add(script, "\n");
    }
}

/* Not from a function, where a script's `declare` would make local variables. */
static void source_scripts(struct buffer *script, const struct site *site) {
    struct strings paths = site->scripts;
    if (paths.count)
        buffer_add(script, "unset SETVARS_COMPLETED # oneAPI's script does nothing while it is set\n");
    for (size_t i = 0; i < paths.count; i++) {
        assign(script, "set -- && ", "qs_sourced", paths.items[i], EXPAND_PATH);
        buffer_add(
            script,
            "# shellcheck source=/dev/null\nsource \"$qs_sourced\"; check_sourced $? \"$qs_sourced\"\n");
    }
}

static void define_profiler(struct buffer *script, struct strings words) {
    if (!words.count) return;
    buffer_add(script, "start_profiler() { exec");
    for (size_t i = 0; i < words.count; i++) {
        buffer_add(script, " ");
        shell_expand(script, words.items[i], EXPAND_PATH);
    }
    buffer_add(script, " \"$@\"; }\n");
}

const char *render_environment(struct arena *arena, const struct site *site) {
    struct buffer script = {.arena = arena};
    load_modules(&script, site);
    source_scripts(&script, site);
    if (site->modules.count && site->scripts.count)
        buffer_add(&script, "check_still_loaded 'a script of the site'\n");
    assign(&script, "export ", "CUDA_ARCH", site->cuda.arch, EXPAND_VALUE);
    if (*site->cuda.path) assign(&script, "export ", "CUDA_PATH", site->cuda.path, EXPAND_PATH);
    for (size_t i = 0; i < site->env_names.count; i++)
        assign(&script, "export ", site->env_names.items[i], site->env_values.items[i], EXPAND_VALUE);
    for (size_t i = 0; i < site->compiler_variables.count; i++)
        assign(&script, "export ", site->compiler_variables.items[i], site->compiler_commands.items[i],
               EXPAND_PATH);
    if (*site->cuda.path || strings_find(site->env_names, "CUDA_PATH") >= 0)
        buffer_add(&script, "qs_cuda_path=$CUDA_PATH\n");
    if (strings_find(site->env_names, "OMP_NUM_THREADS") >= 0)
        buffer_add(&script, "qs_threads=$OMP_NUM_THREADS\n");
    if (*site->scratch) assign(&script, "", "qs_scratch_root", site->scratch, EXPAND_PATH_STRICTLY);
    define_profiler(&script, site->profiler);
    return script.data;
}
