#include "cli/command.h"
#include "common/base/files.h"
#include "runner/builtin/embedded.h"
#include "runner/config/call.h"
#include "runner/host/place.h"
#include "runner/site/new_name.h"

#include <stdio.h>

static const struct cli_option options[] = {
    {.name = "from", .value = "KERNEL", .help = "copy this built-in kernel, with its sources, to NAME/"},
    {0},
};

static int copy_kernel(struct arena *arena, const char *kernel, const char *folder, struct error *err) {
    const char *prefix = arena_printf(arena, "kernels/%s/", kernel);
    struct parcel parcel = {.target = "", .is_folder = true};
    for (const struct embedded_file *file = embedded_files; file < embedded_files + embedded_file_count;
         file++) {
        struct text name = text_of(file->path);
        if (text_skip(&name, prefix))
            *ARENA_PUSH(arena, parcel.files, parcel.file_count) =
                (struct parcel_file){.name = name.data, .content = file->content};
    }
    struct host here = {0};
    int taken = place_publish(arena, &(struct store_place){.host = &here, .home_path = folder}, &parcel, err);
    return taken > 0 ? refuse_existing(folder, err) : taken;
}

static int sweep_new(struct arena *arena, const struct args *args, struct error *err) {
    const char *name = new_name(arena, args->operands.items[0], err), *kernel = args_value(args, "from");
    if (!name) return -1;
    if (same(name, "sweep") && !kernel)
        return error_mistake(err, "a file sweep.lua takes its folder's name; choose another name");
    /* `qsweep run NAME` finds either. */
    const char *file = arena_printf(arena, "%s.lua", name);
    if (refuse_existing(name, err) < 0 || refuse_existing(file, err) < 0) return -1;
    if (kernel) {
        const struct lua_argument arguments[] = {{.name = "from", .text = kernel}, {0}};
        if (!call_lua(arena, "listings.check_kernel", arguments, NULL, err) ||
            copy_kernel(arena, kernel, name, err) < 0)
            return -1;
    } else if (write_new_file(file, *embedded_find("templates/starter/sweep.lua"), err) < 0) {
        return -1;
    }
    puts(kernel ? path_join(arena, name, "sweep.lua") : file);
    fflush(stdout);
    note("to run it: qsweep run %s", name);
    return 0;
}

const struct command sweep_new_command = {
    .name = "sweep new",
    .operands = "NAME",
    .summary = "write a commented sweep that runs as it is, or copy a kernel to edit",
    .details = "It writes NAME.lua, or with --from the folder NAME, and overwrites nothing.",
    .example = "qsweep sweep new mine --from membench",
    .options = {options},
    .run = sweep_new,
};
