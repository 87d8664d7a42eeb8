#include "mapper/stats/batch.h"

batch_reader *batch_reader_for(enum cpu_level level)
{
    (void)level;
    return batch_read_plain;
}
