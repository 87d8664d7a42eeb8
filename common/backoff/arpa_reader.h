/* Reads the lines of an ARPA file as any toolkit writes them, plain or compressed, and holds them
 * to its header. A fault ends the program with a message that names the line.
 *
 *   struct arpa_reader *reader = arpa_reader_open(path, NULL);
 *   for (unsigned order = 1; order <= reader->order; order++)
 *       while (arpa_reader_next(reader, &entry))
 *           ...
 *   arpa_reader_close(reader); */
#ifndef COMMON_BACKOFF_ARPA_READER_H
#define COMMON_BACKOFF_ARPA_READER_H

#include "common/backoff/description.h"
#include "common/input/reader.h"

struct arpa_reader {
    unsigned order;
    uint64_t sizes[MAX_ORDER + 1]; /* by order, as the header gives them */
    const char *name;
    uint64_t line_number;

    struct input_settings settings;
    struct input_reader *input;
    struct text line;     /* without its padding */
    bool line_is_waiting; /* it has been read, and not yet dealt with */
    unsigned section;
    bool in_section;
    uint64_t entries_read; /* of the section */
};

/* The words are valid until the next read. */
struct arpa_entry {
    struct text words[MAX_ORDER];
    float probability, weight;
};

/* Reads as far as the end of the header. `name` is for messages; NULL means the path. */
struct arpa_reader *arpa_reader_open(const char *path, const char *name);
/* Returns false once at the end of each section, and then goes on with the next. */
bool arpa_reader_next(struct arpa_reader *reader, struct arpa_entry *entry);
void arpa_reader_close(struct arpa_reader *reader);

/* Puts the file and the current line before the message. */
_Noreturn void arpa_reader_fail(const struct arpa_reader *reader, const char *format, ...)
    PRINTF_LIKE(2);

#endif
