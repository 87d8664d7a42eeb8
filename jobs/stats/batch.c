#include "jobs/stats/batch.h"

batch_reader *batch_reader_for(enum cpu_level level)
{
#if defined(__x86_64__)
    if (level == CPU_AVX512)
        return batch_read_avx512;
    if (level == CPU_AVX2)
        return batch_read_avx2;
#endif
    (void)level;
    return batch_read_plain;
}
