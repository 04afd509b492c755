/* Finds the command, runs it, and turns what it returns into a message and an exit status. */
#include "cli/help.h"
#include "cli/output.h"
#include "common/base/files.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

static bool asks_for_help(struct strings words) {
    for (size_t i = 0; i < words.count && !same(words.items[i], "--"); i++)
        if (same(words.items[i], "--help") || same(words.items[i], "-h")) return true;
    return false;
}

static struct strings drop_words(struct strings words, size_t count) {
    return (struct strings){words.items + count, words.count - count};
}

static int refuse_command(struct arena *arena, struct strings words, bool help, struct error *err) {
    const char *group = arena_printf(arena, "%s ", words.items[0]), *name = words.items[0];
    struct strings known = {0};
    bool is_group = false;
    for (size_t i = 0; i < command_count; i++) {
        strings_add(arena, &known, commands[i]->name);
        is_group |= strncmp(commands[i]->name, group, strlen(group)) == 0;
    }
    if (is_group && (help || words.count == 1)) {
        help_overview(help ? stdout : stderr, group);
        return help ? 0 : 2;
    }
    if (is_group) name = arena_printf(arena, "%s%s", group, words.items[1]);
    const char *nearest = strings_nearest(known, name);
    if (nearest) return error_mistake(err, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    return error_mistake(err, "unknown command \"%s\"; see qsweep --help", name);
}

static int run_command(struct arena *arena, const struct args *args, struct error *err) {
    if (output_check(arena, args, err) < 0) return -1;
    const char *output = args_value(args, "output");
    const char *inode_before = output ? path_inode(arena, output) : "";
    int status = args->command->run(arena, args, err);
    output_note_written(arena, args, inode_before);
    return status;
}

static int print_overview(FILE *stream, int status) {
    help_overview(stream, "");
    return status;
}

static int dispatch(struct arena *arena, struct strings words, struct error *err) {
    if (words.count == 0) return print_overview(stderr, 2);
    if (same(words.items[0], "--version")) {
        puts("qsweep " QSWEEP_VERSION);
        return 0;
    }
    bool help = asks_for_help(words);
    if (same(words.items[0], "help") && (words.count == 1 || words.items[1][0] != '-')) {
        help = true;
        words = drop_words(words, 1);
    }
    if (help && (words.count == 0 || words.items[0][0] == '-')) return print_overview(stdout, 0);
    const char *two_words =
        words.count > 1 ? arena_printf(arena, "%s %s", words.items[0], words.items[1]) : "";
    for (size_t i = 0; i < command_count; i++) {
        const struct command *command = commands[i];
        size_t taken = same(command->name, two_words) ? 2 : same(command->name, words.items[0]);
        if (!taken) continue;
        if (help) {
            help_for_command(arena, command);
            return 0;
        }
        struct args args;
        if (args_parse(arena, command, drop_words(words, taken), &args, err) < 0) return -1;
        return run_command(arena, &args, err);
    }
    return refuse_command(arena, words, help, err);
}

/* A closed stream's number would go to the next file or socket, which then got the text meant for the stream.
 * Each is opened the wrong way round, so that using it still fails. */
static void reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            _exit(1);
}

int main(int argc, char **argv) {
    struct arena arena = {0};
    struct error err = {0};
    reserve_standard_streams();
#ifdef M_MMAP_THRESHOLD
    /* Left to itself glibc raises this, and large blocks that one thread frees then serve no other. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
    signal(SIGXFSZ, SIG_IGN); /* a write past the file size limit then fails like any other */
    int status = dispatch(&arena, (struct strings){(const char **)argv + 1, (size_t)argc - 1}, &err);
    if (status >= 0 && (fflush(stdout) != 0 || ferror(stdout)))
        status = error_system(&err, "write", "stdout");
    if (status < 0) {
        note("%s", err.message);
        status = err.mistake ? 2 : 1;
    }
    error_clear(&err);
    arena_free(&arena);
    return status;
}
