#include "jobs/wiki/wikitext/holes.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/names.h"

#include <stdlib.h>

void holes_clear(struct holes *holes)
{
    holes->count = holes->names.length = 0;
    buffer_put_byte(&holes->names, '\0');
}

void holes_put_marks(struct holes *holes, struct text name, struct buffer *wikitext)
{
    size_t offset = 0;
    if (name.length > 0 && name.length <= NAME_MAX_BYTES) {
        offset = holes->names.length;
        for (size_t index = 0; index < name.length; index++) /* it may hold marks */
            buffer_put_byte(&holes->names,
                            (char)((uint8_t)name.bytes[index] < ' ' ? ' ' : name.bytes[index]));
        buffer_put_byte(&holes->names, '\0');
    }
    buffer_put_byte(wikitext, MARK_GAP);
    do
        buffer_put_byte(wikitext, (char)(MARK_HOLE + offset % 8));
    while (offset /= 8);
}

const char *holes_add(struct holes *holes, const char *at, size_t offset)
{
    size_t name = 0;
    for (size_t weight = 1; is_hole(*at); weight *= 8)
        name += weight * (size_t)(*at++ - MARK_HOLE);
    holes->items =
        grow_array(holes->items, &holes->capacity, holes->count + 1, sizeof *holes->items);
    holes->items[holes->count++] = (struct hole){offset, name < holes->names.length ? name : 0};
    return at;
}

void holes_free(struct holes *holes)
{
    free(holes->names.bytes);
    free(holes->items);
}

bool holes_follows_stop(const char *start, const char *at)
{
    return (at > start && is_one_of(at[-1], ".!?")) ||
           (at - start >= 3 && starts_with(at - 3, "。"));
}
