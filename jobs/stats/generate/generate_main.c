/* Writes rows for `stats`. All arithmetic is on integers, so a seed gives the same bytes on every
 * machine. */
#include "common/memory.h"
#include "common/options.h"
#include "common/random.h"
#include "jobs/stats/generate/stations.h"
#include "jobs/stats/row.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* Whole huge pages: the kernel then takes less time to cache them, and to map them later. */
    WRITE_BYTES = 2 << 20,
    LONGEST_ROW_BYTES = 2 * NAME_MAX_BYTES + 64,
};

struct value_text {
    char bytes[7]; /* with the newline: "-100.0\n" */
    uint8_t length;
};

static void spell_values(struct value_text texts[2 * MOST_TENTHS + 1])
{
    for (int tenths = -MOST_TENTHS; tenths <= MOST_TENTHS; tenths++) {
        struct value_text *text = &texts[tenths + MOST_TENTHS];
        char *end = amount_print(text->bytes, tenths * amount_unit(1), 1);
        *end++ = '\n';
        text->length = (uint8_t)(end - text->bytes);
    }
}

/* The sum of four uniform numbers is close to a bell curve; this one's deviation is 10 degrees. */
static int32_t draw_tenths(int32_t mean_tenths, uint64_t *random)
{
    enum {
        SPREAD_TENTHS = 173 /* 100 * sqrt(12 / 4) */
    };
    uint64_t bits = random_next(random);
    uint64_t sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    int32_t tenths = mean_tenths + (int32_t)(sum * SPREAD_TENTHS >> 16) - 2 * SPREAD_TENTHS;
    tenths = tenths < -MOST_TENTHS ? -MOST_TENTHS : tenths;
    return tenths > MOST_TENTHS ? MOST_TENTHS : tenths;
}

static void write_rows(const struct station_list *stations, uint64_t rows, uint64_t random)
{
    struct value_text values[2 * MOST_TENTHS + 1] = {0};
    spell_values(values);
    char *buffer = allocate(WRITE_BYTES + LONGEST_ROW_BYTES, 1), *to = buffer;
    while (rows || to > buffer) {
        for (; rows && to < buffer + WRITE_BYTES; rows--) {
            struct station station =
                stations->items[random_below(&random, (uint32_t)stations->count)];
            const char *prefix = stations->prefixes + station.prefix_offset;
            /* A copy of fixed size is a few instructions; one of any size is a call. */
            memcpy(to, prefix, STATION_PADDING_BYTES);
            if (station.prefix_length > STATION_PADDING_BYTES)
                memcpy(to, prefix, station.prefix_length);
            to += station.prefix_length;
            const struct value_text *value =
                &values[draw_tenths(station.mean_tenths, &random) + MOST_TENTHS];
            memcpy(to, value, sizeof *value);
            to += value->length;
        }
        size_t written = min_u64((size_t)(to - buffer), WRITE_BYTES);
        fwrite(buffer, 1, written, stdout);
        finish_stdout();
        to -= written;
        memmove(buffer, buffer + written, (size_t)(to - buffer));
    }
    free(buffer);
}

static struct station_list choose_stations(const char *argument, uint64_t *random)
{
    if (argument[strspn(argument, "0123456789")])
        return stations_read(argument, random);
    uint64_t count = strtoull(argument, NULL, 10);
    options_check_range("--stations", count, 1, MOST_INVENTED_STATIONS);
    return stations_invent(count, random);
}

int main(int argc, char **argv)
{
    uint64_t rows = 0, random = 1;
    const char *stations_argument = "413";
    bool quiet = false;
    const struct option_spec options[] = {
        {"--rows N", OPTION_NUMBER, &rows, REQUIRED, "how many rows to write"},
        {"--stations N|FILE", OPTION_TEXT, &stations_argument, OPTIONAL,
         "invent N stations (413), or read a file of names or of name;mean"},
        {"--seed N", OPTION_NUMBER, &random, OPTIONAL, "the same seed gives the same rows (1)"},
        {"--quiet", OPTION_FLAG, &quiet, OPTIONAL, "accepted; only errors are ever printed"},
    };
    const struct command_spec command = {
        .usage = "spillgram generate --rows N [--stations N|FILE] [--seed N]",
        .summary = "Writes rows of name;value for `stats` to stdout, with values from -100 to 100.",
        .example = "spillgram generate --rows 1000000 --stations 10000 > measurements.txt",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    struct station_list stations = choose_stations(stations_argument, &random);
    /* Without a buffer, each block is one write. */
    setvbuf(stdout, NULL, _IONBF, 0);
    write_rows(&stations, rows, random);
    stations_free(&stations);
    return EXIT_SUCCESS;
}
