/* In every format, records end in the same places however much of the file is at hand, and have no
 * more text than bytes. A line is JSON with that text whenever jansson says so. The first byte
 * chooses the format and --field. */
#include "common/input/formats/layout.h"
#include "common/mapped_file.h"
#include "tests/fuzz/fuzz.h"

#include <jansson.h>
#include <stdlib.h>

struct trial {
    struct input_layout layout;
    struct input_settings settings;
    struct text file;
};

static void settle(void *context)
{
    struct trial *trial = context;
    layout_settle(&trial->layout, trial->file, &trial->settings);
}

static void compare_with_jansson(struct text key, struct text line, struct extraction found,
                                 const char *text)
{
    line = line_trimmed(line);
    json_error_t error;
    json_t *value =
        json_loadb(line.bytes, line.length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    const json_t *string = json_object_getn(value, key.bytes, key.length);
    /* jansson passes over a NUL after a number or a word. */
    if (value && !memchr(line.bytes, 0, line.length))
        assert((found.kind == RECORD_TEXT) == json_is_string(string));
    if (value && found.kind == RECORD_TEXT)
        assert(text_equal((struct text){text, found.length},
                          (struct text){json_string_value(string), json_string_length(string)}));
    json_decref(value);
}

static void check_record(const struct input_layout *layout, struct text record)
{
    char *text = malloc(record.length + MAPPED_PADDING_BYTES);
    assert(text);
    struct extraction found = layout_extract(layout, record, text);
    assert(found.length <= record.length);
    if (layout->format == FORMAT_JSONL)
        compare_with_jansson(layout->key, record, found, text);
    if (layout->format == FORMAT_JSONL && found.kind == RECORD_MALFORMED)
        free(jsonl_explain(layout, record, found.cause));
    free(text);
}

static void check_records(const struct input_layout *layout, struct text rest)
{
    const size_t most_cuts = 200;
    for (size_t length; rest.length > 0; rest = text_between(rest.bytes + length, text_end(rest))) {
        length = layout_measure(layout, rest, true);
        assert(length > 0 && length <= rest.length);
        assert(layout_measure(layout, (struct text){rest.bytes, length}, true) == length);
        for (size_t cut = 0; cut <= min_u64(rest.length, most_cuts); cut++) {
            size_t early = layout_measure(layout, (struct text){rest.bytes, cut}, false);
            assert(early == 0 || early == length);
        }
        if (layout->format != FORMAT_TEXT)
            check_record(layout, (struct text){rest.bytes, length});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum input_format formats[] = {FORMAT_TEXT, FORMAT_JSONL, FORMAT_CSV,  FORMAT_TSV,
                                                FORMAT_WET,  FORMAT_SRT,   FORMAT_JSON, FORMAT_CSV};
    if (size < 1)
        return 0;
    char *copy = fuzz_padded_copy(data + 1, size - 1, MAPPED_PADDING_BYTES);
    struct trial trial = {{.format = formats[data[0] % 8], .name = "file"},
                          {.is_corpus = true, .field = data[0] % 8 == 7 ? "2" : NULL},
                          {copy, size - 1}};
    if (fuzz_catch_exit(settle, &trial) == 0) {
        assert(trial.layout.header_bytes <= trial.file.length);
        check_records(&trial.layout,
                      text_between(copy + trial.layout.header_bytes, text_end(trial.file)));
    }
    free(trial.layout.doubt);
    free(copy);
    return 0;
}
