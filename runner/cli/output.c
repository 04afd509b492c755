#include "runner/cli/output.h"

#include "common/base/files.h"
#include "common/store/store.h"
#include "common/table/destination.h"

int output_check(struct arena *arena, const struct args *args, struct error *err) {
    const char *output = args_value(args, "output"), *resolved = output ? path_resolve(arena, output) : NULL;
    if (!resolved || !destination_is_drafted(output)) return 0;
    if (store_owns(arena, output))
        return error_mistake(err, "-o %s would replace a file of a run store; choose another name", output);
    const char *gpu_info = args_value(args, "gpu-info");
    bool is_input = gpu_info && same_file(arena, gpu_info, resolved);
    for (size_t i = 0; i < args->operands.count; i++)
        is_input |= same_file(arena, args->operands.items[i], resolved);
    return is_input ? destination_check_input(output, err) : 0;
}
