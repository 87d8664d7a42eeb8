#include "runner/execute/task_record.h"

#include "common/files.h"
#include "common/job/records.h"

#include <stdlib.h>

enum {
    SETTING_WORDS = 7,
    SHIPMENT_WORDS = 7,
};

static void put_list(struct buffer *writer, const char *kind, struct string_list list)
{
    record_begin(writer, 1 + list.count);
    records_put(writer, kind);
    records_put_all(writer, list);
}

void task_record_write(const struct task_record *record, const char *path)
{
    struct buffer writer = {0};
    record_begin(&writer, SETTING_WORDS);
    records_put(&writer, "settings");
    records_put(&writer, record->bin_directory);
    records_put(&writer, record->login);
    record_put_number(&writer, record->hash_threads);
    record_put_number(&writer, record->stall_seconds);
    record_put_number(&writer, record->on_node);
    records_put(&writer, record->standard_input);
    put_list(&writer, "inputs", record->inputs);
    put_list(&writer, "outputs", record->outputs);
    for (size_t i = 0; i < record->shipment_count; i++) {
        const struct shipment *shipment = &record->shipments[i];
        record_begin(&writer, SHIPMENT_WORDS);
        records_put(&writer, "shipment");
        records_put(&writer, shipment->path);
        records_put(&writer, shipment->remote_path);
        record_put_number(&writer, shipment->shared_id);
        record_put_number(&writer, shipment->offset);
        record_put_number(&writer, shipment->length);
        record_put_number(&writer, shipment->head_bytes);
    }
    /* Last, so that a record which has a command is whole. */
    put_list(&writer, "command", record->command);
    if (!replace_file_unsynced(path, buffer_text(&writer)))
        fail_errno("cannot write %s", path);
    free(writer.bytes);
}

void task_record_add_shipment(struct task_record *record, struct shipment shipment)
{
    record->shipments = grow_array(record->shipments, &record->shipment_capacity,
                                   record->shipment_count + 1, sizeof shipment);
    record->shipments[record->shipment_count++] = shipment;
}

static void take(struct task_record *record, const char **words, size_t count)
{
    const char *kind = words[0];
    struct string_list *list = strcmp(kind, "command") == 0   ? &record->command
                               : strcmp(kind, "inputs") == 0  ? &record->inputs
                               : strcmp(kind, "outputs") == 0 ? &record->outputs
                                                              : NULL;
    for (size_t i = 1; list && i < count; i++)
        string_list_add(list, words[i]);
    if (strcmp(kind, "settings") == 0 && count == SETTING_WORDS) {
        record->bin_directory = words[1];
        record->login = words[2];
        record->hash_threads = record_number(words[3]);
        record->stall_seconds = record_number(words[4]);
        record->on_node = record_number(words[5]);
        record->standard_input = words[6];
    } else if (strcmp(kind, "shipment") == 0 && count == SHIPMENT_WORDS) {
        task_record_add_shipment(record,
                                 (struct shipment){words[1], words[2], record_number(words[3]),
                                                   record_number(words[4]), record_number(words[5]),
                                                   record_number(words[6])});
    }
}

struct task_record task_record_read(int fd, const char *path)
{
    size_t length;
    struct task_record record = {.bytes = read_to_end(fd, &length)};
    struct record_reader reader = record_reader_open(record.bytes, length);
    while (record_reader_next(&reader))
        take(&record, reader.words, reader.word_count);
    if (!record.bin_directory || record.command.count == 0) {
        task_record_free(&record);
        fail("%s is no task's record", path);
    }
    return record;
}

void task_record_free(struct task_record *record)
{
    free(record->command.items);
    free(record->inputs.items);
    free(record->outputs.items);
    free(record->shipments);
    free(record->bytes);
}
