#include "common/cpu.h"

#include "common/fail.h"
#include "lib/base/bytes.h"

#include <stdlib.h>

static enum cpu_level supported_level(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return CPU_PLAIN;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return CPU_AVX2;
    return CPU_AVX512;
#else
    return CPU_PLAIN;
#endif
}

enum cpu_level cpu_level(void)
{
    static const char *const names[] = {"plain", "avx2", "avx512"};
    enum cpu_level supported = supported_level();
    const char *cap = getenv("SPILLGRAM_CPU");
    if (!cap || !*cap)
        return supported;
    for (enum cpu_level level = CPU_PLAIN; level < LENGTH_OF(names); level++)
        if (strcmp(cap, names[level]) == 0)
            return level < supported ? level : supported;
    fail_usage("SPILLGRAM_CPU is '%s', but must be plain, avx2 or avx512", cap);
}
