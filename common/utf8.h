/* UTF-8 in users' files and in messages. */
#ifndef COMMON_UTF8_H
#define COMMON_UTF8_H

#include "lib/text/utf8.h"

struct text utf8_without_bom(struct text text);
/* As much of the start of valid text as a one-line message can quote. */
struct text utf8_quotable_start(struct text text);
/* Why a file that begins with this text is plainly not UTF-8, or NULL if it may be. */
const char *utf8_objection(struct text file_start);

#endif
