#include "runner/schedule/placement.h"

#include "lib/base/bytes.h"

enum {
    /* By default sshd refuses logins at random once ten are under way (MaxStartups). */
    MOST_LOGINS_AT_ONCE = 6,
};

bool placement_any_host_is_left(const struct graph *graph)
{
    for (uint32_t i = 1; i < graph->count.hosts; i++)
        if (!graph->hosts[i].dead)
            return true;
    return false;
}

static bool may_run(const struct graph *graph, const struct task *task, const struct host *host)
{
    bool travels = graph->job->on_nodes || (task->remote && !task->stays_here);
    if (host != graph->hosts)
        return travels && !host->dead;
    return !travels || graph->job->local_takes_remote || !placement_any_host_is_left(graph);
}

static uint64_t memory_of(const struct host *host)
{
    return host->slots * host->slot_memory_bytes;
}

uint64_t placement_most_memory(const struct graph *graph, const struct task *task)
{
    uint64_t most = 0;
    for (const struct host *host = graph->hosts; host < graph->hosts + graph->count.hosts; host++)
        if (may_run(graph, task, host))
            most = max_u64(most, memory_of(host));
    return most;
}

static uint32_t slots_for(const struct task *task, const struct host *host, uint64_t needed_bytes)
{
    if (task->alone)
        return host->slots;
    return needed_bytes ? (uint32_t)((needed_bytes - 1) / host->slot_memory_bytes + 1) : 1;
}

static bool is_less_busy(const struct host *a, const struct host *b)
{
    return (uint64_t)a->busy_slots * b->slots < (uint64_t)b->busy_slots * a->slots;
}

bool placement_choose(const struct graph *graph, struct task *task, bool may_queue)
{
    uint64_t needed_bytes = task->needed_memory_bytes;
    if (needed_bytes)
        needed_bytes = min_u64(needed_bytes, placement_most_memory(graph, task));
    const struct host *best = NULL;
    bool best_has_room = false;
    for (const struct host *host = graph->hosts; host < graph->hosts + graph->count.hosts; host++) {
        if (!may_run(graph, task, host) || memory_of(host) < needed_bytes)
            continue;
        uint32_t slots = slots_for(task, host, needed_bytes);
        /* The back end counts tasks, not slots. */
        bool queues = may_queue && slots == 1 && host->busy_slots == host->task_count;
        bool has_room = host->busy_slots + slots <= host->slots * (queues ? 2 : 1) &&
                        host->logins < MOST_LOGINS_AT_ONCE;
        if (best && (has_room == best_has_room ? !is_less_busy(host, best) : !has_room))
            continue;
        best = host;
        best_has_room = has_room;
        task->host = (uint32_t)(host - graph->hosts);
        task->slots = slots;
    }
    return best_has_room;
}
