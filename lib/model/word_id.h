/* A word's number in a vocabulary. Ids follow the words' byte order. */
#ifndef LIB_MODEL_WORD_ID_H
#define LIB_MODEL_WORD_ID_H

#include "lib/base/bytes.h"

typedef uint32_t word_id;

#endif
