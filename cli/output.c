#include "cli/output.h"

#include "common/base/files.h"
#include "common/store/store.h"
#include "common/table/destination.h"

#include <errno.h>
#include <unistd.h>

/* Now, and not when the work is over. A sweep makes the folders of its own store. */
static int check_writable(struct arena *arena, const struct args *args, const char *output,
                          struct error *err) {
    if (is_folder(output)) return error_mistake(err, "-o %s is a folder; name a file", output);
    if (!destination_is_drafted(output)) return 0;
    const char *folder = path_folder(arena, output), *stores = args_value(args, "dir");
    bool will_be_made = same(args->command->name, "run") && !file_exists(folder) &&
                        same(path_absolute(arena, folder), path_absolute(arena, stores ? stores : "runs"));
    if (will_be_made || (access(folder, W_OK | X_OK) == 0 && (access(output, W_OK) == 0 || errno == ENOENT)))
        return 0;
    return error_system(err, "write", output);
}

int output_check(struct arena *arena, const struct args *args, struct error *err) {
    if (args->command->output_is_folder) return 0;
    if (args_value(args, "output") && check_writable(arena, args, args_value(args, "output"), err) < 0)
        return -1;
    const char *output = args_value(args, "output"), *resolved = output ? path_resolve(arena, output) : NULL;
    if (!resolved || !destination_is_drafted(output)) return 0;
    if (store_owns(arena, output))
        return error_mistake(err, "-o %s would replace a file of a run store; choose another name", output);
    const char *gpu_info = args_value(args, "gpu-info");
    bool is_input = gpu_info && same_file(arena, gpu_info, resolved);
    for (size_t i = 0; i < args->operands.count; i++)
        is_input |= same_file(arena, args->operands.items[i], resolved);
    return is_input ? destination_check_input(arena, output, err) : 0;
}

/* True if the operand, or a shell pattern that gave it, would also find the output next time. */
static bool would_find(struct arena *arena, const char *operand, const char *output) {
    const char *selector = file_exists(operand) ? NULL : strrchr(operand, '@');
    const char *path =
        path_resolve(arena, selector ? arena_copy(arena, operand, (size_t)(selector - operand)) : operand);
    if (!path) return false;
    if (is_folder(path)) return path_lies_in(output, path);
    return same(path_folder(arena, path), path_folder(arena, output)) &&
           same(path_ending(path), path_ending(output));
}

void output_note_written(struct arena *arena, const struct args *args, const char *inode_before) {
    const char *typed = args_value(args, "output"), *output = typed ? path_resolve(arena, typed) : NULL;
    if (!output || !destination_is_drafted(typed) || same(path_inode(arena, output), inode_before)) return;
    for (size_t i = 0; i < args->operands.count; i++) {
        if (!would_find(arena, args->operands.items[i], output)) continue;
        destination_write_receipt(arena, output);
        return;
    }
}

int output_check_campaign(struct arena *arena, const struct args *args, const struct campaign *campaign,
                          struct error *err) {
    const char *output = args_value(args, "output"), *resolved = output ? path_resolve(arena, output) : NULL;
    if (!resolved) return 0;
    struct strings inputs = {0};
    strings_add_all(arena, &inputs, campaign->sweep->external);
    strings_add_all(arena, &inputs, campaign->site->files);
    strings_add(arena, &inputs, campaign->sweep->path);
    for (size_t i = 0; i < campaign->sources.count; i++)
        strings_add(arena, &inputs, campaign->sources.files[i].path);
    for (size_t i = 0; i < inputs.count; i++) {
        const char *input = path_resolve(arena, inputs.items[i]);
        if (input && path_lies_in(resolved, input))
            return error_mistake(err, "%s is both an input and the output; choose another name for -o",
                                 output);
    }
    return 0;
}
