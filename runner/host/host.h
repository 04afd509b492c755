/* host.h: a bash on the machine that holds a store, running templates/host/host.sh. For a remote site it is
 * behind ssh, so a whole command takes one connection and nothing is installed there. */
#ifndef QSWEEP_HOST_HOST_H
#define QSWEEP_HOST_HOST_H

#include "common/base/text.h"

#include <sys/types.h>

/* Starts zeroed, which is this machine, or with `ssh_host` set. It connects when it is first needed, and
 * again after a connection has dropped. */
struct host {
    const char *ssh_host, *ssh_jump; /* NULL or "" for none */
    bool dropped;                    /* the last connection broke off */
    bool is_unreachable;             /* the last try to connect failed */
    /* Private: */
    pid_t shell;
    int requests, answers;
    struct arena arena;
    struct buffer received;
    size_t taken;
    const char *mark;
    struct strings loaded;
};

struct answer {
    int status;
    struct text output; /* stdout and stderr together, ending in a NUL */
};

/* Runs `command`, which is shell text, with `words` as further arguments. It fails only if the host
 * cannot be reached; the command's own failure is in the answer. */
int host_run(struct arena *arena, struct host *host, const char *command, struct strings words,
             struct answer *answer, struct error *err);
/* The same, where a status other than 0 is an error that quotes the output. `output` may be NULL. */
int host_do(struct arena *arena, struct host *host, const char *command, struct strings words,
            struct text *output, struct error *err);

/* The steps of a call, for functions that read bytes after the request or give no answer or several. */
int host_request(struct arena *arena, struct host *host, const char *function, struct strings words,
                 struct error *err);
int host_send(struct host *host, struct text bytes, struct error *err);
int host_receive(struct arena *arena, struct host *host, struct answer *answer, struct error *err);

/* Gives the host functions, which it keeps for this connection. `name` stands for them all. */
int host_load(struct host *host, const char *name, struct text definitions, struct error *err);
bool host_has_loaded(const struct host *host, const char *name);

/* Runs `command`, which is shell text, with this process's stdin, stdout and stderr, and returns its exit
 * status. A remote host is connected to afresh, and gives the command a terminal if asked. Other users can
 * see the text, so keep secrets in a file. */
int host_run_attached(struct arena *arena, const struct host *host, const char *command, bool terminal,
                      struct error *err);

bool host_is_remote(const struct host *host);
void host_close(struct host *host);
/* The same, but a bash on this machine is left for the next host that needs one. It ends with the program. */
void host_release(struct host *host);
/* Starts such a bash, so that it gets ready while this process does other work. */
void host_start_early(void);

/* Words the output of a command that failed as an error, with the host's name if it is remote. */
int host_failure(const struct host *host, struct text output, struct error *err);

/* Twelve random hex digits. */
const char *random_name(struct arena *arena);

#endif
