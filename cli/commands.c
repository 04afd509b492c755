/* The commands, in the order that help lists them. Each is defined in cli/commands. */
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
