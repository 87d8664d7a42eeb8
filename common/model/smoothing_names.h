/* The smoothings as flags and model files name them. */
#ifndef COMMON_MODEL_SMOOTHING_NAMES_H
#define COMMON_MODEL_SMOOTHING_NAMES_H

#include "lib/model/smoothing.h"

/* Fails as a usage error on an unknown name. */
enum smoothing smoothing_named(const char *name);
const char *smoothing_name(enum smoothing smoothing);

#endif
