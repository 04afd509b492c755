#include "cli/completion.h"

#include "cli/command.h"
#include "runner/builtin/template.h"

#include <stdio.h>

static void add_case(struct arena *arena, struct strings *cases, const char *before, struct strings words) {
    strings_add(arena, cases,
                arena_printf(arena, "        '%s') echo '%s' ;;\n", before, strings_join(arena, words, " ")));
}

/* The words that follow `group` in commands' names; with "", their first words. */
static struct strings next_words(struct arena *arena, const char *group) {
    struct strings words = {0};
    for (size_t i = 0; i < command_count; i++) {
        struct strings parts = strings_split(arena, commands[i]->name, ' ');
        const char *word = !*group                                          ? parts.items[0]
                           : parts.count > 1 && same(parts.items[0], group) ? parts.items[1]
                                                                            : NULL;
        if (word) strings_add_once(arena, &words, word);
    }
    return words;
}

void completion_print(struct arena *arena, const char *template_file) {
    struct strings cases = {0}, first_words = next_words(arena, "");
    add_case(arena, &cases, "", first_words);
    add_case(arena, &cases, "--format", table_format_names(arena));
    for (size_t i = 0; i < first_words.count; i++) {
        struct strings second_words = next_words(arena, first_words.items[i]);
        if (second_words.count) add_case(arena, &cases, first_words.items[i], second_words);
    }
    for (size_t i = 0; i < command_count; i++) {
        struct strings options = {0};
        const struct cli_option *option;
        for (size_t j = 0; (option = command_option(commands[i], j)); j++)
            strings_add(arena, &options, arena_printf(arena, "--%s", option->name));
        strings_add(arena, &options, "--help");
        add_case(arena, &cases, commands[i]->name, options);
    }
    struct buffer script = {.arena = arena};
    template_fill(&script, template_file, (const struct placeholder[]){{"words", cases}, {0}});
    fputs(script.data, stdout);
}
