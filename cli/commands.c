/* The commands, in the groups and the order that help lists them. Each is defined in cli/commands. */
#include "cli/command.h"

extern const struct command run_command, submit_command, plan_command, render_command, status_command,
    logs_command, shell_command, cancel_command, fetch_command, aggregate_command, summary_command,
    compare_command, history_command, report_command, forget_command, clean_command, export_command,
    site_list_command, site_show_command, site_new_command, site_check_command, sweep_list_command,
    sweep_new_command, gpus_command, help_command;

const struct command *const commands[] = {
    &run_command,        &submit_command,     &plan_command,      &render_command,    &status_command,
    &logs_command,       &shell_command,      &cancel_command,    &fetch_command,     &aggregate_command,
    &summary_command,    &compare_command,    &history_command,   &report_command,    &forget_command,
    &clean_command,      &export_command,     &site_list_command, &site_show_command, &site_new_command,
    &site_check_command, &sweep_list_command, &sweep_new_command, &gpus_command,      &help_command};
const size_t command_count = COUNT_OF(commands);

const char *command_heading(const struct command *command) {
    static const struct {
        const struct command *first;
        const char *heading;
    } groups[] = {
        {&run_command, "Run a sweep"},
        {&status_command, "Follow and debug it"},
        {&aggregate_command, "Read the results"},
        {&forget_command, "Keep a store in order"},
        {&site_list_command, "Describe machines and start sweeps"},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i].first == command) return groups[i].heading;
    return NULL;
}
