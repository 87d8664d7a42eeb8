/* Scores the records of many files on several threads, and prints them in order.
 *
 * Each thread takes the next block of records, scores it, and waits for its turn to print. So no
 * thread holds more than one block, and the output does not depend on their number. */
#ifndef QUERY_SCORING_H
#define QUERY_SCORING_H

#include "common/input/reader.h"
#include "query/model.h"

struct scoring {
    struct string_list paths;
    struct input_settings input;
    size_t workers;
    bool filters; /* print the records that pass, and not the scores */
    double max_perplexity;
};

void scoring_run(struct model *model, const struct scoring *scoring);

#endif
