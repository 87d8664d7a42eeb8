#include "runner/status/stage_tally.h"

#include "common/memory.h"
#include "lib/base/bytes.h"

#include <math.h>
#include <stdlib.h>

void stage_tally_add(struct stage_tally *tally, struct task_period period)
{
    tally->periods = grow_array(tally->periods, &tally->capacity, tally->count + 1, sizeof period);
    tally->periods[tally->count++] = period;
}

static int by_start(const void *a, const void *b)
{
    const struct task_period *first = a, *second = b;
    return (first->started > second->started) - (first->started < second->started);
}

double stage_tally_seconds(struct stage_tally *tally)
{
    if (tally->count)
        qsort(tally->periods, tally->count, sizeof *tally->periods, by_start);
    double seconds = 0, covered_until = 0;
    for (size_t i = 0; i < tally->count; i++) {
        const struct task_period *period = &tally->periods[i];
        seconds += fmax(period->ended - fmax(period->started, covered_until), 0);
        covered_until = fmax(covered_until, period->ended);
    }
    return seconds;
}

uint64_t stage_tally_peak_memory(const struct stage_tally *tally)
{
    uint64_t peak = 0;
    for (size_t i = 0; i < tally->count; i++) {
        double moment = tally->periods[i].started;
        uint64_t held = 0;
        for (size_t j = 0; j < tally->count; j++)
            if (tally->periods[j].started <= moment && moment <= tally->periods[j].ended)
                held += tally->periods[j].memory_bytes;
        peak = max_u64(peak, held);
    }
    return peak;
}
