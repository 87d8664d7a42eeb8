#include "runner/inputs/input_list.h"

#include "common/fail.h"
#include "common/job/layout.h"
#include "common/mapped_file.h"

enum {
    FIELD_PATH,
    FIELD_NAME,
    FIELD_SIZE,
    FIELD_HASH,
    FIELD_STAMP,
    FIELD_COUNT,
};

void input_list_put(struct buffer *list, const struct input *input)
{
    record_begin(list, FIELD_COUNT);
    records_put(list, input->path);
    records_put(list, input->name);
    record_put_number(list, input->content.size_bytes);
    record_put_number(list, input->content.hash);
    record_put_number(list, input->stamp);
}

void input_list_read(void (*visit)(void *context, const struct input *input), void *context)
{
    struct mapped_file list = mapped_file_open(INPUTS_PATH);
    struct record_reader reader = record_reader_open(list.bytes, list.length);
    while (record_reader_next(&reader)) {
        const char **fields = reader.words;
        if (reader.word_count != FIELD_COUNT)
            fail("%s is damaged; run the command again", INPUTS_PATH);
        const struct input input = {
            .path = fields[FIELD_PATH],
            .name = fields[FIELD_NAME],
            .content = {record_number(fields[FIELD_SIZE]), record_number(fields[FIELD_HASH])},
            .stamp = record_number(fields[FIELD_STAMP]),
        };
        visit(context, &input);
    }
    mapped_file_close(&list);
}
