#include "cli/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"

enum {
    NOT_RUNNABLE = 126,
    NOT_FOUND = 127,
    SIGNALLED = 128
};

static const int SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE};

// A signal handler can reach only globals.
static volatile sig_atomic_t child, caught;

static void pass_on(int number, siginfo_t *info, void *context) {
    (void)context;
    int saved_errno = errno;
    // The terminal's keys signal the whole process group, so the command has those already.
    bool is_from_keys = (number == SIGINT || number == SIGQUIT) && !info->si_pid;
    if (!child)
        caught = number;
    else if (!is_from_keys)
        kill(child, number);
    errno = saved_errno;
}

void pl_catch_signals(void) {
    for (size_t i = 0; i < PL_COUNT(SIGNALS); i++) {
        struct sigaction earlier;
        sigaction(SIGNALS[i], NULL, &earlier);
        if (earlier.sa_handler != SIG_IGN) // as under nohup, which the command must inherit
            sigaction(SIGNALS[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
                      NULL);
    }
}

int pl_caught_signal(void) {
    return caught;
}

pl_child_end pl_run_child(char *const *command) {
    // Signals wait until there is a command to pass them to.
    sigset_t all, earlier;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &earlier);
    (void)signal(SIGCHLD, SIG_DFL); // ignoring it would lose the status
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &earlier);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t id = 0;
    int error = caught ? EINTR : posix_spawnp(&id, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    child = error ? 0 : id;
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    if (error)
        return (pl_child_end){error == ENOENT ? NOT_FOUND : NOT_RUNNABLE, error};
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR)
        continue;
    child = 0;
    return (pl_child_end){WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status)};
}
