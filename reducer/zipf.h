/* The Zipf curve for the report: how often the word of each rank occurs. */
#ifndef REDUCER_ZIPF_H
#define REDUCER_ZIPF_H

#include "common/model/vocabulary.h"

#include <jansson.h>

/* A list of [rank, count], a few for each doubling of the count. */
json_t *zipf_curve(const struct vocabulary *vocabulary);

#endif
