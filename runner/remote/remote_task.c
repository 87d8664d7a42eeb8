#include "runner/remote/remote_task.h"

#include "runner/execute/system.h"
#include "runner/remote/login.h"
#include "runner/remote/reply.h"
#include "runner/remote/request.h"

#include <poll.h>
#include <stdlib.h>

enum {
    LOGIN_ATTEMPTS = 3,
    RETRY_MILLISECONDS = 300,
};

struct errand {
    const struct task_record *record;
    bool (*report)(struct progress progress, uint64_t memory_bytes);
    struct login login;
    uint64_t ticks;
    double idle_seconds, last_look;
};

/* A host that is alive but stuck is given up in time to spare the job its own stall. */
static bool is_still_wanted(void *context)
{
    struct errand *errand = context;
    const struct wire *wire = &errand->login.wire;
    struct progress progress = wire->progress;
    progress.ticks += wire->working_frames;
    double gap = waking_seconds_since(&errand->last_look);
    errand->idle_seconds = progress.ticks != errand->ticks ? 0 : errand->idle_seconds + gap;
    errand->ticks = progress.ticks;
    return (!errand->login.greeted || errand->report(progress, 0)) &&
           errand->idle_seconds < (double)errand->record->stall_seconds / 2;
}

static bool log_in(struct errand *errand)
{
    struct login *login = &errand->login;
    for (int attempt = 1;; attempt++) {
        *login = (struct login){.wire = {.still_wanted = is_still_wanted, .context = errand}};
        if (login_open(login, errand->record->login))
            return true;
        login_close(login);
        if (attempt == LOGIN_ATTEMPTS || !login->unreachable || login->wire.fault != WIRE_CLOSED)
            return false;
        free(login->problem);
        poll(NULL, 0, attempt * RETRY_MILLISECONDS);
    }
}

void remote_task_run(const struct task_record *record,
                     bool (*report)(struct progress progress, uint64_t memory_bytes),
                     struct task_result *result)
{
    struct errand errand = {record, report, .last_look = steady_seconds()};
    if (log_in(&errand)) {
        struct wire *wire = &errand.login.wire;
        wire->patience_seconds = longest_silence_seconds();
        request_send(wire, record);
        result->program = reply_receive(wire, record->outputs);
        result->sent_bytes = wire->sent_bytes;
        result->received_bytes = wire->received_bytes;
        login_close(&errand.login);
    }
    result->problem = errand.login.problem;
}
