/* The inside of a JSON string, for writers too fast for jansson. Bytes above ASCII pass unchanged.
 */
#ifndef COMMON_JSON_ESCAPE_H
#define COMMON_JSON_ESCAPE_H

#include "lib/base/bytes.h"

enum {
    JSON_MOST_BYTES_PER_BYTE = 6 /* \u001f */
};

static inline bool json_needs_escape(char byte)
{
    return (unsigned char)byte < ' ' || byte == '"' || byte == '\\';
}

/* Returns the end of what it wrote. */
static inline char *put_json_escaped(char *to, struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (json_needs_escape(byte))
            *to++ = '\\';
        if ((unsigned char)byte < ' ') {
            to = mempcpy(to, byte < 16 ? "u000" : "u001", 4);
            byte = "0123456789abcdef"[byte & 15];
        }
        *to++ = byte;
    }
    return to;
}

#endif
