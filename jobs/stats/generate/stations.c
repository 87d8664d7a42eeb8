#include "jobs/stats/generate/stations.h"

#include "common/checksum.h"
#include "common/input/compression.h"
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/random.h"
#include "common/utf8.h"
#include "jobs/stats/dialect.h"
#include "jobs/stats/generate/place_name.h"

#include <inttypes.h>
#include <stdlib.h>

static bool needs_quotes(struct text name)
{
    return memchr(name.bytes, ';', name.length) || strchr("\" \t", name.bytes[0]) ||
           strchr(" \t", name.bytes[name.length - 1]);
}

static char *put_quoted(char *to, struct text name)
{
    *to++ = '"';
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] == '"')
            *to++ = '"';
        *to++ = name.bytes[i];
    }
    *to++ = '"';
    return to;
}

static void add_station(struct station_list *list, struct text name, int32_t mean_tenths)
{
    size_t most_bytes = 2 * name.length + strlen("\"\";") + STATION_PADDING_BYTES;
    list->prefixes =
        grow_array(list->prefixes, &list->prefix_capacity, list->prefix_bytes + most_bytes, 1);
    char *start = list->prefixes + list->prefix_bytes;
    char *end =
        needs_quotes(name) ? put_quoted(start, name) : mempcpy(start, name.bytes, name.length);
    *end++ = ';';
    list->items = grow_array(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] =
        (struct station){list->prefix_bytes, (uint32_t)(end - start), mean_tenths};
    list->prefix_bytes += (size_t)(end - start);
}

/* From -10 to 30 degrees; as on Earth, more places are warm than cold. */
static int32_t invent_mean_tenths(uint64_t *random)
{
    uint32_t first = random_below(random, 400), second = random_below(random, 400);
    return (int32_t)max_u64(first, second) - 100;
}

/* Each name claims the bit of its hash. A name that finds its bit taken may be a repeat, and is
 * passed over. */
struct station_list stations_invent(size_t count, uint64_t *random)
{
    struct station_list list = {0};
    size_t taken_bytes = 4 * count;
    uint8_t *taken = allocate(taken_bytes, 1);
    while (list.count < count) {
        char buffer[PLACE_NAME_MAX_BYTES];
        struct text name = place_name_invent(buffer, random);
        uint64_t hash = checksum_bytes(name.bytes, name.length, 0);
        uint8_t *byte = &taken[hash / 8 % taken_bytes], bit = (uint8_t)(1 << hash % 8);
        if (!(*byte & bit))
            add_station(&list, name, invent_mean_tenths(random));
        *byte |= bit;
    }
    free(taken);
    return list;
}

static int32_t clamped_tenths(amount value)
{
    amount tenths = amount_round(value, 1);
    if (tenths < -MOST_TENTHS)
        return -MOST_TENTHS;
    return tenths > MOST_TENTHS ? MOST_TENTHS : (int32_t)tenths;
}

struct station_list stations_read(const char *path, uint64_t *random)
{
    struct mapped_file file = mapped_file_open(path);
    struct text text = {file.bytes, file.length};
    if (compression_of(text) != COMPRESSION_PLAIN || utf8_objection(text))
        fail("%s is not plain UTF-8 text; unpack it, or convert it with iconv", path);
    struct dialect dialect = dialect_detect(text, &(struct dialect_flags){0});
    if (dialect.refusal)
        fail("%s has no name, or name;mean, on each line", path);
    bool has_means = dialect.fault == FAULT_NONE;
    struct station_list list = {0};
    struct row *row = allocate(1, sizeof *row);
    const char *cursor = file.bytes + (has_means ? dialect.body_offset : 0);
    for (const char *end = file.bytes + file.length; cursor < end;) {
        struct text line = line_next(&cursor, end);
        if (line_is_blank(line, dialect.format.separator) || (!has_means && line.bytes[0] == '#'))
            continue;
        enum fault fault = has_means ? row_parse(line, &dialect.format, row)
                                     : row_parse_name(line, dialect.format.separator, row);
        if (fault)
            fail("%s, line %" PRIu64 ": %s", path, line_total(file.bytes, cursor),
                 fault_explain(fault, line, dialect.format.separator, false));
        add_station(&list, row->name,
                    has_means ? clamped_tenths(row->value.floor) : invent_mean_tenths(random));
    }
    if (!list.count)
        fail("%s names no station; write one name, or name;mean, on each line", path);
    free(row);
    mapped_file_close(&file);
    return list;
}

void stations_free(struct station_list *list)
{
    free(list->items);
    free(list->prefixes);
}
