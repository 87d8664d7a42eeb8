#include "common/memory.h"
#include "common/options.h"
#include "runner/execute/system.h"
#include "runner/remote/login.h"
#include "runner/status/journal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t released;

static void release(int signal_number)
{
    (void)signal_number;
    released = true;
}

static bool is_held(void *context)
{
    (void)context;
    return !released;
}

/* It becomes part of a command line. */
static bool is_session_name(struct text name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    return name.length > 0 && strspn(name.bytes, allowed) == name.length;
}

static bool open_session(struct login *login, const char *command)
{
    if (!login_open(login, command))
        return false;
    struct frame session = wire_expect(&login->wire, FRAME_SESSION);
    if (!wire_require(&login->wire, is_session_name(session.text)))
        return false;
    printf("ready %" PRIu64 " %s\n", min_u64(max_u64(session.numbers[0], 1), UINT16_MAX),
           session.text.bytes);
    finish_stdout();
    return true;
}

/* If the host is lost meanwhile, its tasks say so. We stay, since the shell will signal our id. */
static void hold_session(struct login *login)
{
    login->wire.patience_seconds = 0;
    wire_receive(&login->wire);
    while (!released)
        sleep(1);
    login->wire.fault = WIRE_SOUND;
}

int main(int argc, char **argv)
{
    const char *name = NULL, *ssh_command = NULL;
    const struct option_spec options[] = {
        {"--name NAME", OPTION_TEXT, &name, REQUIRED, "the host's, for messages"},
        {"--command LINE", OPTION_TEXT, &ssh_command, REQUIRED, "for sh; starts serve-task there"},
    };
    const struct command_spec command = {
        .usage = "hold-host --name NAME --command LINE",
        .summary = "Checks a host's version and opens a session there, which lasts until this\n"
                   "program is ended. Prints 'ready CORES SESSION', 'unreachable' or 'unfit'.",
        .example = "hold-host --name a --command 'ssh a spillgram serve-task'",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    helper_start();
    signal(SIGTERM, release);
    signal(SIGHUP, SIG_IGN); /* whether these end the job is for its shell to say */
    signal(SIGINT, SIG_IGN);
    closefrom(STDERR_FILENO + 1); /* the job's locks */

    struct login login = {.wire.still_wanted = is_held};
    bool ready = open_session(&login, ssh_command);
    if (ready)
        hold_session(&login);
    login_close(&login);
    if (!ready && !released) {
        if (login.unreachable)
            journal_warning("the host %s %s", name, login.problem);
        else
            fprintf(stderr, "spillgram: the host %s %s\n", name, login.problem);
        puts(login.unreachable ? "unreachable" : "unfit");
    }
    free(login.problem);
    return ready ? EXIT_SUCCESS : STATUS_FAILED;
}
