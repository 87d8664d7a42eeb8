#ifndef COMMON_CORES_H
#define COMMON_CORES_H

#include <stdint.h>

/* The cores that this process may run on, and that its cgroups' quotas let it keep busy. */
uint64_t count_usable_cores(void);

#endif
