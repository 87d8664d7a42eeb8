#include "common/cores.h"

#include "common/files.h"
#include "common/memory.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static char *read_setting(const char *group, const char *name)
{
    char *path = format_string("%s/%s", group, name);
    char *text = read_whole_file(path, NULL);
    free(path);
    return text;
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No limit is "max" or -1.
 */
static uint64_t cores_in_quota(const char *group)
{
    char *both = read_setting(group, "cpu.max"), *rest = NULL;
    char *quota_text = read_setting(group, "cpu.cfs_quota_us");
    char *period_text = read_setting(group, "cpu.cfs_period_us");
    long long quota = strtoll(both ? both : quota_text ? quota_text : "", &rest, 10);
    long long period = strtoll(period_text ? period_text : rest, NULL, 10);
    free(both);
    free(quota_text);
    free(period_text);
    return quota > 0 && period > 0 ? (uint64_t)((quota - 1) / period + 1) : UINT64_MAX;
}

/* A line of /proc/self/cgroup is ID:CONTROLLERS:PATH. Every group above ours limits us too. */
static uint64_t cores_in_hierarchy(char *line)
{
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":"), *root = getenv("SPILLGRAM_CGROUP_ROOT");
    uint64_t cores = UINT64_MAX;
    for (char *end = line ? strchr(line, '\0') : NULL; end; end = strrchr(line, '/')) {
        *end = '\0';
        char *group = format_string("%s/%s%s", root ? root : "/sys/fs/cgroup", controllers, line);
        cores = min_u64(cores, cores_in_quota(group));
        free(group);
    }
    return cores;
}

uint64_t count_usable_cores(void)
{
    cpu_set_t allowed;
    const long online = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? CPU_COUNT(&allowed)
                            : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t cores = online > 0 ? (uint64_t)online : 1;
    char *hierarchies = read_whole_file("/proc/self/cgroup", NULL);
    for (char *rest = hierarchies, *line; (line = strsep(&rest, "\n"));)
        cores = min_u64(cores, cores_in_hierarchy(line));
    free(hierarchies);
    return cores;
}
