#include "common/cores.h"

#include "common/files.h"
#include "lib/base/bytes.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* cpu.max is "QUOTA PERIOD", or "max PERIOD" where there is no limit. */
static uint64_t cores_in_quota(void)
{
    size_t length;
    char *limits = read_whole_file("/sys/fs/cgroup/cpu.max", &length), *rest = NULL;
    const uint64_t quota = limits ? strtoull(limits, &rest, 10) : 0;
    const uint64_t period = quota ? strtoull(rest, NULL, 10) : 0;
    free(limits);
    return period ? (quota + period - 1) / period : UINT64_MAX;
}

uint64_t count_usable_cores(void)
{
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return min_u64(cores > 0 ? (uint64_t)cores : 1, cores_in_quota());
}
