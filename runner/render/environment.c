#include "runner/render/environment.h"

#include "runner/render/shell.h"

static const struct {
    const char *variable, *key;
} compilers[] = {{"CC", "compilers.cc"},
                 {"CXX", "compilers.cxx"},
                 {"MPICC", "compilers.mpicc"},
                 {"NVCC", "compilers.nvcc"},
                 {"SYCLCC", "compilers.sycl"}};

static void assign(struct buffer *script, const char *before, const char *name, const char *value,
                   enum shell_expansion expansion) {
    buffer_printf(script, "%s%s=", before, name);
    shell_expand(script, value, expansion);
    buffer_add(script, "\n");
}

static void load_modules(struct buffer *script, const struct datum *site) {
    const struct datum *modules = datum_at(site, "modules");
    if (!modules->count) return;
    buffer_add(script, "find_module_command\n");
    if (datum_is_set(site, "purge_modules")) buffer_add(script, "module purge\n");
    for (size_t i = 0; i < modules->count; i++) {
        buffer_add(script, "module load ");
        shell_quote(script, text_of(modules->items[i].text));
        buffer_add(script, " >\"$qs_module_log\" 2>&1; check_loaded $? ");
        shell_quote(script, text_of(modules->items[i].text));
        buffer_add(script, "\n");
    }
}

/* Not from a function, where a script's `declare` would make local variables. */
static void source_scripts(struct buffer *script, const struct datum *site) {
    const struct datum *paths = datum_at(site, "scripts");
    if (paths->count)
        buffer_add(script, "unset SETVARS_COMPLETED # oneAPI's script does nothing while it is set\n");
    for (size_t i = 0; i < paths->count; i++) {
        assign(script, "set -- && ", "qs_sourced", paths->items[i].text, EXPAND_PATH);
        buffer_add(
            script,
            "# shellcheck source=/dev/null\nsource \"$qs_sourced\"; check_sourced $? \"$qs_sourced\"\n");
    }
}

static void define_command(struct buffer *script, const char *start, const struct datum *words,
                           const char *end) {
    if (!words->count) return;
    buffer_add(script, start);
    for (size_t i = 0; i < words->count; i++)
        buffer_add(script, " "), shell_expand(script, words->items[i].text, EXPAND_PATH);
    buffer_add(script, end);
}

const char *render_environment(struct arena *arena, const struct datum *site) {
    struct buffer script = {.arena = arena};
    load_modules(&script, site);
    source_scripts(&script, site);
    assign(&script, "export ", "CUDA_ARCH", datum_text(site, "cuda.arch"), EXPAND_VALUE);
    if (datum_is_set(site, "cuda.path"))
        assign(&script, "export ", "CUDA_PATH", datum_text(site, "cuda.path"), EXPAND_PATH);
    struct strings names = datum_texts(arena, site, "env_order");
    for (size_t i = 0; i < names.count; i++)
        assign(&script, "export ", names.items[i], datum_text(datum_at(site, "env"), names.items[i]),
               EXPAND_VALUE);
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        assign(&script, "export ", compilers[i].variable, datum_text(site, compilers[i].key), EXPAND_PATH);
    if (datum_is_set(site, "cuda.path") || datum_is_set(site, "env.CUDA_PATH"))
        buffer_add(&script, "qs_cuda_path=$CUDA_PATH\n");
    if (datum_is_set(site, "env.OMP_NUM_THREADS")) buffer_add(&script, "qs_threads=$OMP_NUM_THREADS\n");
    if (datum_is_set(site, "scratch"))
        assign(&script, "", "qs_scratch_root", datum_text(site, "scratch"), EXPAND_PATH_STRICTLY);
    define_command(&script, "start_tasks() {", datum_at(site, "launcher"), " -n \"$TASKS\" \"$@\"; }\n");
    define_command(&script, "start_profiler() { exec", datum_at(site, "profiler"), " \"$@\"; }\n");
    return script.data;
}
