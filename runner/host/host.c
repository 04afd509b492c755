#include "runner/host/host.h"

#include "common/base/shell.h"
#include "runner/builtin/template.h"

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

enum { READ_SIZE = 1 << 16 };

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

/* The remote shell is a login shell, for the PATH that its user knows. It greets only after the profile
 * has run, so that a profile which prints or reads gets in nobody's way. */
static struct strings shell_command(struct arena *arena, const struct host *host) {
    struct strings words = strings_split(
        arena, host_is_remote(host) ? "ssh -T -o ServerAliveInterval=30" : "bash --norc -s", ' ');
    if (host_is_remote(host)) {
        if (host->ssh_jump && *host->ssh_jump)
            strings_add(arena, &words, "-J"), strings_add(arena, &words, host->ssh_jump);
        strings_add(arena, &words, "--");
        strings_add(arena, &words, host->ssh_host);
        strings_add(arena, &words,
                    arena_printf(arena, "bash -lc 'echo; echo %s 0; exec bash --norc -s'", host->mark));
    }
    strings_add(arena, &words, NULL);
    return words;
}

static _Noreturn void become_shell(const struct host *host, struct strings words, int input, int output) {
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    signal(SIGXFSZ, SIG_DFL);
    if (!host_is_remote(host)) {
        /* Local jobs descend from this shell, and must outlive the terminal and hold none of its pipes. */
        setsid();
        for (int descriptor = 3; descriptor < 256; descriptor++) close(descriptor);
    }
    execvp(words.items[0], (char *const *)words.items);
    dprintf(STDERR_FILENO, "qsweep: cannot run %s: %s\n", words.items[0], strerror(errno));
    _exit(127);
}

static int start_shell(struct host *host, struct error *err) {
    struct strings words = shell_command(&host->arena, host);
    int requests[2], answers[2]; /* a socket, because writing to one need not raise SIGPIPE */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, requests) != 0)
        return error_system(err, "run", words.items[0]);
    if (pipe2(answers, O_CLOEXEC) != 0) answers[0] = answers[1] = -1;
    pid_t shell = answers[0] < 0 ? -1 : fork();
    if (shell == 0) become_shell(host, words, requests[1], answers[1]);
    int rc = shell < 0 ? error_system(err, "run", words.items[0]) : 0;
    close(requests[1]), close(answers[1]);
    if (rc < 0) return close(requests[0]), close(answers[0]), rc;
    host->shell = shell, host->requests = requests[0], host->answers = answers[0];
    return 0;
}

static int connect_host(struct host *host, struct error *err) {
    host->dropped = host->is_unreachable = false;
    host->mark = arena_printf(&host->arena, "qsweep-%s", random_name(&host->arena));
    host->received = (struct buffer){.arena = &host->arena};
    if (start_shell(host, err) < 0) return -1;
    struct answer greeting;
    if (host_is_remote(host) && host_receive(&host->arena, host, &greeting, err) < 0) {
        host->dropped = false, host->is_unreachable = true;
        return error_set(err, "cannot reach %s with ssh", host->ssh_host);
    }
    struct buffer library = {.arena = &host->arena};
    template_fill(&library, "host/host.sh", NULL);
    /* Through head, because bash reads a pipe one byte at a time. */
    const char *start = arena_printf(&host->arena, "{ qs_mark=%s; eval \"$(head -c %zu)\"; }\n%s", host->mark,
                                     library.length, library.data);
    return host_send(host, text_of(start), err);
}

int host_send(struct host *host, struct text request, struct error *err) {
    if (!host->shell && connect_host(host, err) < 0) return -1;
    while (request.length) {
        ssize_t sent = send(host->requests, request.data, request.length, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return lose_connection(host, err);
        if (sent > 0) request.data += sent, request.length -= (size_t)sent;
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
            *answer = (struct answer){(int)strtol(mark + mark_length, NULL, 10),
                                      {arena_copy(arena, data + host->taken, length), length}};
            host->taken = (size_t)(newline + 1 - data);
            return 0;
        }
        size_t kept = received->length - host->taken;
        buffer_reserve(received, READ_SIZE);
        if (host->taken) memmove(received->data, received->data + host->taken, kept);
        received->length = kept, host->taken = 0;
        searched = kept > 2 * mark_length ? kept - 2 * mark_length : 0;
        ssize_t got = read(host->answers, received->data + kept, READ_SIZE);
        if (got == 0 || (got < 0 && errno != EINTR)) return lose_connection(host, err);
        if (got > 0) received->length += (size_t)got;
    }
}

struct text host_request(struct arena *arena, const char *command, struct strings words) {
    struct buffer request = {.arena = arena};
    buffer_printf(&request, "{ %s", command);
    shell_quote_all(&request, words);
    buffer_add(&request, "; }\n");
    return buffer_text(&request);
}

int host_run(struct arena *arena, struct host *host, const char *command, struct strings words,
             struct answer *answer, struct error *err) {
    if (host_send(host, host_request(arena, arena_printf(arena, "serve %s", command), words), err) < 0)
        return -1;
    return host_receive(arena, host, answer, err);
}

int host_do(struct arena *arena, struct host *host, const char *command, struct strings words,
            struct text *output, struct error *err) {
    struct answer answer = {0};
    if (host_run(arena, host, command, words, &answer, err) < 0) return -1;
    if (output) *output = answer.output;
    if (answer.status == 0) return 0;
    error_set(err, "%.*s", TEXT_ARGS(answer.output.length ? text_trim(answer.output) : text_of(command)));
    return host_is_remote(host) ? error_prefix(err, "%s", host->ssh_host) : -1;
}
