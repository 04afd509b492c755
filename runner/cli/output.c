#include "runner/cli/output.h"

#include "common/base/files.h"
#include "common/store/store.h"
#include "common/table/destination.h"

static bool names_file(struct arena *arena, const char *word, const char *resolved) {
    const char *other = word && same(path_name(word), path_name(resolved)) ? path_resolve(arena, word) : NULL;
    return other && same(other, resolved);
}

int output_check(struct arena *arena, const struct args *args, struct error *err) {
    const char *output = args_value(args, "output"), *resolved = output ? path_resolve(arena, output) : NULL;
    if (!resolved || !destination_is_drafted(output)) return 0;
    if (store_owns(arena, output))
        return error_mistake(err, "-o %s would replace a file of a run store; choose another name", output);
    bool is_input = names_file(arena, args_value(args, "gpu-info"), resolved);
    for (size_t i = 0; i < args->operands.count; i++)
        is_input |= names_file(arena, args->operands.items[i], resolved);
    return is_input ? destination_check_input(output, err) : 0;
}
