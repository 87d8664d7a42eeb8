/* The host's end of --hosts. The coordinator starts it over ssh, and talks on its stdin and stdout.
 */
#include "common/memory.h"
#include "common/options.h"
#include "runner/remote/reply.h"
#include "runner/remote/request.h"
#include "runner/remote/session.h"

#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void report_progress(void *context, struct progress progress, uint64_t memory_bytes)
{
    (void)memory_bytes;
    wire_beat(context, progress);
}

static void serve(struct wire *wire)
{
    struct request request = request_receive(wire);
    if (wire->fault)
        fail("the task arrived %s", wire->fault == WIRE_DAMAGED ? "damaged" : "in part");
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        fail_errno("cannot find spillgram's programs by /proc/self/exe");
    const struct program program = {
        .bin_directory = dirname(self),
        .command = request.command,
        .input_path = "",
        .observe = report_progress,
        .context = wire,
    };
    struct program_result result = program_run(&program);
    struct string_list outputs = string_list_of(request.outputs.bytes, request.outputs.length);
    reply_send(wire, &result, outputs);
    program_result_free(&result);
    free(outputs.items);
    free(request.outputs.bytes);
    free(self);
}

int main(int argc, char **argv)
{
    const char *session = NULL;
    const struct option_spec options[] = {
        {"--session NAME", OPTION_TEXT, &session, OPTIONAL, "run one task in this session"},
    };
    const struct command_spec command = {
        .usage = "spillgram serve-task [--session NAME]",
        .summary = "What a job with --hosts runs on each host. Without --session, it keeps a\n"
                   "directory for the job until stdin ends.",
        .example = "ssh HOST spillgram serve-task </dev/null | head -n 1",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    signal(SIGPIPE, SIG_IGN);
    setenv("LC_ALL", "C", true);
    setenv("SPILLGRAM_DISPOSABLE", "1", true); /* nothing here is worth a sync */
    static struct wire wire = {.in = STDIN_FILENO, .out = STDOUT_FILENO};
    wire_greet(&wire);
    if (session)
        return session_run(session, serve, &wire);
    session_hold(&wire);
}
