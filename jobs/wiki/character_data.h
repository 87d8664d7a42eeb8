/* A short cut past expat for the text of a page, which is nineteen twentieths of a dump and which
 * expat reads byte by byte, twice. It takes only what is plainly well formed: valid UTF-8 and the
 * entities that MediaWiki writes. Whatever else there is, it leaves to expat to read or refuse. */
#ifndef WIKI_CHARACTER_DATA_H
#define WIKI_CHARACTER_DATA_H

#include "common/buffer.h"

/* Appends the decoded start of `xml`, and counts its newlines. Returns how many bytes it took. */
size_t character_data_take(struct text xml, struct buffer *decoded, uint64_t *newlines);

#endif
