#include "runner/remote/placement.h"

#include "runner/graph/board.h"
#include "runner/status/journal.h"

bool counter_take(_Atomic uint32_t *counter, uint32_t limit)
{
    uint32_t taken = *counter;
    while (taken < limit)
        if (atomic_compare_exchange_weak(counter, &taken, taken + 1))
            return true;
    return false;
}

static bool any_host_is_left(const struct graph *graph)
{
    for (uint32_t i = 1; i < graph->count.hosts; i++)
        if (!graph->hosts[i].dead)
            return true;
    return false;
}

static bool is_less_busy(const struct host *a, const struct host *b)
{
    return (uint64_t)a->busy * b->slots < (uint64_t)b->busy * a->slots;
}

static struct host *least_busy(const struct graph *graph, bool may_travel)
{
    if (!may_travel || !any_host_is_left(graph))
        return graph->hosts;
    struct host *best = NULL;
    for (uint32_t i = graph->job->local_takes_remote ? 0 : 1; i < graph->count.hosts; i++)
        if (!graph->hosts[i].dead && (!best || is_less_busy(&graph->hosts[i], best)))
            best = &graph->hosts[i];
    return best ? best : graph->hosts;
}

struct host *placement_take_slot(const struct graph *graph, bool may_travel)
{
    /* Another worker may have taken the slot in between, while other machines still have one. */
    for (int attempt = 0; attempt < 2; attempt++) {
        struct host *host = least_busy(graph, may_travel);
        if (counter_take(&host->busy, host->slots))
            return host;
    }
    return NULL;
}

void placement_free_slot(const struct graph *graph, struct host *host)
{
    host->busy--;
    board_announce_change(graph);
}

void placement_drop_host(const struct graph *graph, struct host *host, const char *problem)
{
    if (atomic_exchange(&host->dead, true))
        return;
    journal_warning("the host %s %s; %s", graph_string(graph, host->name), problem,
                    any_host_is_left(graph) ? "its tasks run elsewhere"
                                            : "no host is left, so all tasks run on this machine");
    board_announce_change(graph);
}
