#include "runner/remote/remote_task.h"

#include "common/memory.h"
#include "runner/execute/system.h"
#include "runner/graph/board.h"
#include "runner/remote/login.h"
#include "runner/remote/placement.h"
#include "runner/remote/reply.h"
#include "runner/remote/request.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>

enum {
    /* By default sshd refuses logins at random once ten are under way (MaxStartups). */
    MOST_LOGINS_AT_ONCE = 6,
    LOGIN_ATTEMPTS = 3,
    RETRY_MILLISECONDS = 300,
    USUAL_SILENCE_SECONDS = 60,
};

/* A longer gap between two looks means that we were suspended, which is not the host's fault. */
static const double LONGEST_GAP_SECONDS = 1;

struct errand {
    const struct graph *graph;
    struct task *task;
    struct host *host;
    void (*on_wait)(void);
    struct login login;
    double idle_seconds, last_look;
};

/* A host that is alive but stuck is given up in time to spare the job its own stall. */
static bool is_moving(struct errand *errand)
{
    const struct wire *wire = &errand->login.wire;
    struct progress progress = wire->progress;
    progress.ticks += wire->working_frames;
    double now = steady_seconds(), gap = fmin(now - errand->last_look, LONGEST_GAP_SECONDS);
    bool moved = progress.ticks != errand->task->progress.ticks;
    errand->idle_seconds = moved ? 0 : errand->idle_seconds + gap;
    errand->last_look = now;
    errand->task->progress = progress;
    return errand->idle_seconds < (double)errand->graph->job->stall_seconds / 2;
}

static bool is_still_wanted(void *context)
{
    struct errand *errand = context;
    errand->on_wait();
    return !errand->host->dead && is_moving(errand);
}

static bool log_in_once(struct errand *errand)
{
    struct host *host = errand->host;
    for (uint32_t seen = errand->graph->job->changes;
         !counter_take(&host->logins, MOST_LOGINS_AT_ONCE); seen = errand->graph->job->changes) {
        errand->on_wait();
        board_await_change(errand->graph, seen);
    }
    errand->login = (struct login){.wire = {.still_wanted = is_still_wanted, .context = errand}};
    errand->last_look = steady_seconds();
    bool answered = login_open(&errand->login, graph_string(errand->graph, host->command));
    host->logins--;
    board_announce_change(errand->graph);
    if (!answered)
        login_close(&errand->login);
    return answered;
}

static bool log_in(struct errand *errand)
{
    const struct login *login = &errand->login;
    for (int attempt = 1; !log_in_once(errand); attempt++) {
        if (attempt == LOGIN_ATTEMPTS || !login->unreachable || login->wire.fault != WIRE_CLOSED)
            return false;
        free(login->problem);
        poll(NULL, 0, attempt * RETRY_MILLISECONDS);
    }
    return true;
}

static double longest_silence_seconds(void)
{
    const char *chosen = getenv("SPILLGRAM_HOST_TIMEOUT");
    return chosen && *chosen ? (double)record_number(chosen) : USUAL_SILENCE_SECONDS;
}

char *remote_task_run(const struct graph *graph, struct task *task, struct host *host,
                      void (*on_wait)(void), struct program_result *result)
{
    struct errand errand = {.graph = graph, .task = task, .host = host, .on_wait = on_wait};
    if (!log_in(&errand))
        return errand.login.problem;
    struct wire *wire = &errand.login.wire;
    wire->patience_seconds = longest_silence_seconds();
    request_send(wire, graph, task, host);

    struct string_list outputs = {0};
    for (uint32_t i = 0; i < task->outputs.count; i++)
        string_list_add(&outputs, graph_string(graph, task_output(graph, task, i)->path));
    *result = reply_receive(wire, outputs);
    free(outputs.items);

    host->sent_bytes += wire->sent_bytes;
    host->received_bytes += wire->received_bytes;
    login_close(&errand.login);
    if (errand.login.problem)
        program_result_free(result);
    return errand.login.problem;
}
