/* The last step of scoring, for one order: the shards' fragments in, the JSON table out. */
#ifndef SCORER_TABLES_ASSEMBLE_H
#define SCORER_TABLES_ASSEMBLE_H

#include "common/options.h"

struct assemble_settings {
    struct string_list fragments, size_files;
    const char *vocabulary_path, *table_path;
    const char *support_path; /* may be NULL */
    uint64_t order, model_order;
    uint64_t max_bytes; /* counts only where there are size files */
    bool usual_case, with_samples, with_second_core;

    /* The rest is for writing one part, and counts only where there is a receipt. */
    const char *receipt_path, *support_receipt_path;
    struct string_list stretch_files;
    uint64_t part, part_count;
};

void assemble_table(const struct assemble_settings *settings);

#endif
