#include "runner/remote/login.h"

#include "common/child.h"
#include "common/files.h"
#include "common/memory.h"
#include "runner/execute/system.h"

#include <ctype.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LOGIN_SECONDS = 60,
    FAREWELL_MILLISECONDS = 3000,
    FAREWELL_POLL_MILLISECONDS = 4,
    QUOTED_BYTES = 400,
    STATUS_NOT_FOUND = 127,
    STATUS_OF_SSH = 255,
};

char *last_words_of(const char *messages)
{
    static const char prefix[] = "spillgram: ";
    const char *end = messages + strlen(messages);
    while (end > messages && (isspace((unsigned char)end[-1]) || end[-1] == '.'))
        end--;
    const char *start = end;
    while (start > messages && start[-1] != '\n')
        start--;
    if (strncmp(start, prefix, strlen(prefix)) == 0 && start + strlen(prefix) < end)
        start += strlen(prefix);
    char *words = format_string("%s%.*s", start < end ? ": " : "",
                                (int)min_u64((uint64_t)(end - start), QUOTED_BYTES), start);
    for (char *at = words; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    return words;
}

/* In a session of its own, ssh can prompt on no terminal, and ends with whatever it has started. */
static void start_ssh(struct login *login, const char *command)
{
    int to_host[2], from_host[2];
    if (pipe2(to_host, O_CLOEXEC) != 0 || pipe2(from_host, O_CLOEXEC) != 0 ||
        fcntl(to_host[1], F_SETFL, O_NONBLOCK) != 0)
        fail_errno("cannot start ssh");
    signal(SIGPIPE, SIG_IGN);
    login->complaints = memory_file_create();
    login->ssh = child_start((const char *[]){"setsid", "/bin/sh", "-c", command, NULL}, to_host[0],
                             from_host[1], login->complaints);
    close(to_host[0]);
    close(from_host[1]);
    login->wire.in = from_host[0];
    login->wire.out = to_host[1];
}

bool login_open(struct login *login, const char *command)
{
    start_ssh(login, command);
    login->wire.patience_seconds = LOGIN_SECONDS;
    const char *version = wire_await_greeting(&login->wire);
    login->greeted = version != NULL;
    if (version && strcmp(version, WIRE_VERSION) != 0)
        login->other_version = last_words_of(version);
    return login->greeted && !login->other_version;
}

static int end_ssh(struct login *login)
{
    bool ends_by_itself = login->wire.fault == WIRE_SOUND || login->wire.fault == WIRE_CLOSED;
    close(login->wire.out);
    for (int waited = 0;
         ends_by_itself && waited < FAREWELL_MILLISECONDS && !process_has_ended(login->ssh);
         waited += FAREWELL_POLL_MILLISECONDS)
        poll(NULL, 0, FAREWELL_POLL_MILLISECONDS);
    close(login->wire.in);
    kill(login->ssh, SIGKILL);
    kill(-login->ssh, SIGKILL);
    return child_wait(login->ssh);
}

static char *explain_failed_login(struct login *login, int status, const char *words)
{
    if (login->wire.fault == WIRE_DAMAGED)
        return format_string("prints much else where spillgram should answer%s", words);
    if (status == STATUS_NOT_FOUND)
        return format_string("has no spillgram%s; install it there, or name it in SPILLGRAM_REMOTE",
                             words);
    login->unreachable = login->wire.fault != WIRE_CLOSED || status == STATUS_OF_SSH;
    if (login->wire.fault != WIRE_CLOSED)
        return format_string("cannot be reached: no answer in %d s%s", LOGIN_SECONDS, words);
    if (status == STATUS_OF_SSH)
        return format_string("cannot be reached%s", words);
    return format_string("did not start spillgram (status %d)%s", status, words);
}

static char *explain(struct login *login, int status, const char *words)
{
    if (login->other_version)
        return format_string("has another version of spillgram%s, not " WIRE_VERSION
                             "; install the same on both",
                             login->other_version);
    if (!login->greeted && login->wire.fault != WIRE_ABANDONED)
        return explain_failed_login(login, status, words);
    switch (login->wire.fault) {
    case WIRE_SOUND:
        return NULL;
    case WIRE_SILENT:
        return format_string("has been silent for %.0f s", login->wire.patience_seconds);
    case WIRE_DAMAGED:
        return format_string("sent a damaged reply");
    case WIRE_ABANDONED:
        return format_string("makes no progress");
    default:
        return format_string("%s%s", status == STATUS_FAILED ? "failed" : "broke off", words);
    }
}

void login_close(struct login *login)
{
    int status = end_ssh(login);
    char *complaints = memory_file_take(login->complaints, NULL);
    char *words = last_words_of(complaints);
    login->problem = explain(login, status, words);
    free(words);
    free(complaints);
    free(login->other_version);
    free(login->wire.buffer);
}
