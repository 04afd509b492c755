#include "runner/host/host.h"

#include "common/base/shell.h"
#include "runner/builtin/embedded.h"
#include "runner/builtin/template.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, LONG_REQUEST_BYTES = 200 };

const char *random_name(struct arena *arena) {
    uint64_t bits;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits) abort();
    return arena_printf(arena, "%012" PRIx64, bits >> 16);
}

bool host_is_remote(const struct host *host) {
    return host->ssh_host && *host->ssh_host;
}

void host_close(struct host *host) {
    if (host->shell) {
        close(host->requests);
        close(host->answers);
        if (host->dropped) kill(host->shell, SIGTERM);
        while (waitpid(host->shell, NULL, 0) < 0 && errno == EINTR) continue;
    }
    arena_free(&host->arena);
    *host = (struct host){.ssh_host = host->ssh_host,
                          .ssh_jump = host->ssh_jump,
                          .dropped = host->dropped,
                          .is_unreachable = host->is_unreachable};
}

static int lose_connection(struct host *host, struct error *err) {
    host->dropped = true;
    host_close(host);
    if (!host_is_remote(host)) return error_set(err, "the bash that qsweep works through has ended");
    return error_set(err, "the connection to %s has dropped; nothing is lost, so run the command again",
                     host->ssh_host);
}

static struct strings ssh_command(struct arena *arena, const struct host *host, bool with_terminal,
                                  const char *command) {
    struct strings words = {0};
    strings_add_all(arena, &words,
                    STRINGS("ssh", with_terminal ? "-t" : "-T", "-o", "ServerAliveInterval=30"));
    if (host->ssh_jump && *host->ssh_jump) strings_add_all(arena, &words, STRINGS("-J", host->ssh_jump));
    strings_add_all(arena, &words, STRINGS("--", host->ssh_host, command));
    return words;
}

static _Noreturn void become(struct arena *arena, struct strings words) {
    const char **arguments = ARENA_NEW(arena, const char *, words.count + 1);
    memcpy(arguments, words.items, words.count * sizeof *arguments);
    signal(SIGXFSZ, SIG_DFL);
    execvp(arguments[0], (char *const *)arguments);
    dprintf(STDERR_FILENO, "qsweep: cannot run %s: %s\n", arguments[0], strerror(errno));
    _exit(127);
}

static _Noreturn void become_shell(struct host *host, int input, int output) {
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    if (host_is_remote(host)) become(&host->arena, ssh_command(&host->arena, host, false, "bash --norc -s"));
    /* Local jobs descend from this shell, and must outlive the terminal and hold none of its pipes. */
    setsid();
    for (int descriptor = 3; descriptor < 256; descriptor++) close(descriptor);
    become(&host->arena, STRINGS("bash", "--norc", "-s"));
}

static int start_shell(struct host *host, struct error *err) {
    const char *program = host_is_remote(host) ? "ssh" : "bash";
    int requests[2]; /* a socket, because writing to one need not raise SIGPIPE */
    int answers[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, requests) != 0)
        return error_system(err, "run", program);
    pid_t shell = pipe2(answers, O_CLOEXEC) == 0 ? fork() : -1;
    if (shell == 0) become_shell(host, requests[1], answers[1]);
    int rc = shell < 0 ? error_system(err, "run", program) : 0;
    close(requests[1]);
    close(answers[1]);
    if (rc < 0) {
        close(requests[0]);
        close(answers[0]);
        return rc;
    }
    host->shell = shell;
    host->requests = requests[0];
    host->answers = answers[0];
    return 0;
}

/* sshd starts the user's own shell first, and its start-up file may ask questions or start another shell. The
 * empty lines answer the questions, and any shell can run the last line. Nothing more is sent until our bash
 * has greeted, since other shells read ahead. */
static int await_greeting(struct host *host, struct error *err) {
    const char *request = arena_printf(
        &host->arena, "\n\n\n\n\n\n\n\nexec bash --norc -c 'echo; echo %s 0; exec bash --norc -s'\n",
        host->mark);
    struct answer greeting;
    if (host_send(host, text_of(request), err) == 0 && host_receive(&host->arena, host, &greeting, err) == 0)
        return 0;
    host->dropped = false;
    host->is_unreachable = true;
    return error_set(err, "cannot reach %s with ssh", host->ssh_host);
}

/* Bash reads its commands from a pipe one byte at a time, so long ones travel as data. A text that is cut off
 * does nothing. Bash complains of a missing locale whenever it returns to it. */
static int send_commands(struct host *host, struct text commands, struct error *err) {
    if (commands.length >= LONG_REQUEST_BYTES) {
        char start[96];
        snprintf(start, sizeof start, "{ read_text %zu 2>/dev/null && eval \"$qs_text\"; }\n",
                 commands.length);
        if (host_send(host, text_of(start), err) < 0) return -1;
    }
    return host_send(host, commands, err);
}

static int start_connection(struct host *host, struct error *err) {
    host->dropped = false;
    host->is_unreachable = false;
    host->mark = arena_printf(&host->arena, "qsweep-%s", random_name(&host->arena));
    host->received = (struct buffer){.arena = &host->arena};
    if (start_shell(host, err) < 0 || (host_is_remote(host) && await_greeting(host, err) < 0)) return -1;
    const char *start = arena_printf(
        &host->arena, "qs_mark=%s; read_text() { local LC_ALL=C; IFS= read -r -N \"$1\" qs_text; }\n",
        host->mark);
    struct buffer library = {.arena = &host->arena};
    if (host_is_remote(host)) template_fill(&library, "host/login.sh", NULL);
    template_fill(&library, "host/host.sh", NULL);
    if (host_send(host, text_of(start), err) < 0) return -1;
    return send_commands(host, buffer_text(&library), err);
}

/* A connection to this machine that nobody holds. A new bash is a large part of a small command's time. */
static struct host spare;

static void move_connection(struct host *from, struct host *to) {
    *to = *from;
    to->received.arena = &to->arena;
    *from = (struct host){0};
}

static int connect_host(struct host *host, struct error *err) {
    if (host_is_remote(host) || !spare.shell) return start_connection(host, err);
    const char *ssh_host = host->ssh_host, *ssh_jump = host->ssh_jump;
    arena_free(&host->arena);
    move_connection(&spare, host);
    host->ssh_host = ssh_host;
    host->ssh_jump = ssh_jump;
    return 0;
}

void host_release(struct host *host) {
    if (host->shell && !host_is_remote(host) && !spare.shell)
        move_connection(host, &spare);
    else
        host_close(host);
}

void host_start_early(void) {
    struct host host = {0};
    struct error err = {0};
    connect_host(&host, &err);
    error_clear(&err); /* whoever needs the bash tries again, and reports it */
    host_release(&host);
}

/* The user's login shell on the other machine may be csh or fish, which quote in other ways than bash. So all
 * but letters and digits travels as octal escapes. */
static const char *remote_command(struct arena *arena, const char *text) {
    struct buffer script = {.arena = arena};
    template_fill(&script, "host/login.sh", NULL);
    buffer_printf(&script, "\nexec bash --norc -c %s", shell_word(arena, text));
    struct buffer command = {.arena = arena};
    buffer_add(&command, "exec bash --norc -c 'eval \"$(printf \"");
    for (size_t i = 0; i < script.length; i++) {
        unsigned char byte = (unsigned char)script.data[i];
        buffer_printf(&command, isalnum(byte) || byte == ' ' ? "%c" : "\\%03o", byte);
    }
    buffer_add(&command, "\")\"'");
    return command.data;
}

int host_run_attached(struct arena *arena, const struct host *host, const char *command, bool terminal,
                      struct error *err) {
    struct strings words = host_is_remote(host)
                               ? ssh_command(arena, host, terminal, remote_command(arena, command))
                               : STRINGS("bash", "--norc", "-c", command);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) become(arena, words);
    if (child < 0) return error_system(err, "run", words.items[0]);
    /* The keys that the user presses are meant for the program. */
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    struct sigaction on_interrupt, on_quit;
    sigaction(SIGINT, &ignore, &on_interrupt);
    sigaction(SIGQUIT, &ignore, &on_quit);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGQUIT, &on_quit, NULL);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int host_send(struct host *host, struct text bytes, struct error *err) {
    if (!host->shell && connect_host(host, err) < 0) return -1;
    while (bytes.length) {
        ssize_t sent = send(host->requests, bytes.data, bytes.length, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return lose_connection(host, err);
        if (sent < 0) continue;
        bytes.data += sent;
        bytes.length -= (size_t)sent;
    }
    return 0;
}

int host_receive(struct arena *arena, struct host *host, struct answer *answer, struct error *err) {
    if (!host->mark) return lose_connection(host, err);
    struct buffer *received = &host->received;
    size_t mark_length = strlen(host->mark);
    for (size_t searched = host->taken;;) {
        const char *data = buffer_string(received), *end = data + received->length;
        const char *mark = memmem(data + searched, received->length - searched, host->mark, mark_length);
        const char *newline = mark ? memchr(mark, '\n', (size_t)(end - mark)) : NULL;
        if (newline) {
            size_t length = (size_t)(mark - data) - host->taken;
            length -= length > 0; /* the newline that starts the mark's line */
            *answer = (struct answer){.status = (int)strtol(mark + mark_length, NULL, 10),
                                      .output = {arena_copy(arena, data + host->taken, length), length}};
            host->taken = (size_t)(newline + 1 - data);
            return 0;
        }
        size_t kept = received->length - host->taken;
        buffer_reserve(received, READ_SIZE);
        if (host->taken) memmove(received->data, received->data + host->taken, kept);
        received->length = kept;
        host->taken = 0;
        searched = kept > 2 * mark_length ? kept - 2 * mark_length : 0;
        ssize_t got = read(host->answers, received->data + kept, READ_SIZE);
        if (got == 0 || (got < 0 && errno != EINTR)) return lose_connection(host, err);
        if (got > 0) received->length += (size_t)got;
    }
}

bool host_has_loaded(const struct host *host, const char *name) {
    bool will_take_spare = !host->shell && !host_is_remote(host);
    return strings_find(will_take_spare ? spare.loaded : host->loaded, name) >= 0;
}

int host_load(struct host *host, const char *name, struct text definitions, struct error *err) {
    if (send_commands(host, definitions, err) < 0) return -1;
    strings_add(&host->arena, &host->loaded, arena_strdup(&host->arena, name));
    return 0;
}

/* Sends the file that has the function with which `command` starts, unless the host has it. */
static int load_function(struct arena *arena, struct host *host, const char *command, struct error *err) {
    static const char *const files[] = {"host/store_size.sh", "host/machine.sh", "probes/gpus.sh",
                                        "host/transfer.sh", "host/housekeeping.sh"};
    const char *head = arena_printf(arena, "\n%.*s() ", (int)strcspn(command, " "), command);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (host_has_loaded(host, files[i])) continue;
        if (!strstr(embedded_find(arena_printf(arena, "templates/%s", files[i]))->data, head)) continue;
        struct buffer definitions = {.arena = arena};
        template_fill(&definitions, files[i], NULL);
        return host_load(host, files[i], buffer_text(&definitions), err);
    }
    return 0;
}

/* The request is in braces so that one which is cut off does nothing. */
static int send_request(struct arena *arena, struct host *host, const char *prefix, const char *command,
                        struct strings words, struct error *err) {
    if (load_function(arena, host, command, err) < 0) return -1;
    struct buffer request = {.arena = arena};
    buffer_printf(&request, "{ %s%s", prefix, command);
    shell_quote_all(&request, words);
    buffer_add(&request, "; }\n");
    return send_commands(host, buffer_text(&request), err);
}

int host_request(struct arena *arena, struct host *host, const char *function, struct strings words,
                 struct error *err) {
    return send_request(arena, host, "", function, words, err);
}

int host_run(struct arena *arena, struct host *host, const char *command, struct strings words,
             struct answer *answer, struct error *err) {
    if (send_request(arena, host, "serve ", command, words, err) < 0) return -1;
    return host_receive(arena, host, answer, err);
}

int host_do(struct arena *arena, struct host *host, const char *command, struct strings words,
            struct text *output, struct error *err) {
    struct answer answer = {0};
    if (host_run(arena, host, command, words, &answer, err) < 0) return -1;
    if (output) *output = answer.output;
    if (answer.status == 0) return 0;
    return host_failure(host, answer.output.length ? answer.output : text_of(command), err);
}

int host_failure(const struct host *host, struct text output, struct error *err) {
    /* In a listing, the cause comes after the last entry. */
    const char *last_entry = memrchr(output.data, '\0', output.length);
    struct text cause = text_trim(last_entry ? text_of(last_entry + 1) : output);
    /* Bash names the line of our script, which tells the user nothing. */
    struct text rest = cause;
    text_cut(&rest, ':');
    if (text_skip(&rest, " line ") && text_cut(&rest, ' ').length && rest.length) cause = rest;
    error_set(err, "%.*s", TEXT_ARGS(cause));
    return host_is_remote(host) ? error_prefix(err, "%s", host->ssh_host) : -1;
}
