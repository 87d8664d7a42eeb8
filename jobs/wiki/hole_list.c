#include "jobs/wiki/hole_list.h"

#include "common/mapped_file.h"
#include "common/progress.h"
#include "common/task_report.h"
#include "common/text_writer.h"
#include "jobs/wiki/wikitext/holes.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_COUNTED_NAMES = 60000,
    REPORTED_NAMES = 50,
    NOTED_NAMES = 5,
    COPY_BYTES = 1 << 20,
};

static const struct block_format FORMAT = {"WHOL", 1};

struct unknown_template {
    char *name; /* as it was first spelled */
    uint64_t count;
};

struct hole_list hole_list_create(const char *path)
{
    return (struct hole_list){.writer = block_writer_create(path, &FORMAT)};
}

static void count_name(struct hole_list *list, struct text name)
{
    size_t number = name_table_find(&list->numbers, name);
    if (!number && list->template_count < MAX_COUNTED_NAMES) {
        number = ++list->template_count;
        name_table_add(&list->numbers, name, (unsigned)number);
        list->templates =
            grow_array(list->templates, &list->template_capacity, number, sizeof *list->templates);
        list->templates[number - 1] =
            (struct unknown_template){format_string("%.*s", (int)name.length, name.bytes), 0};
    }
    if (number)
        list->templates[number - 1].count++;
    list->unknown_count++;
}

void hole_list_add(struct hole_list *list, uint64_t offset, struct text name)
{
    block_writer_put_number(&list->writer, offset - list->last_offset);
    list->last_offset = offset;
    list->count++;
    if (name.length)
        count_name(list, name);
}

static int commonest_first(const void *left, const void *right)
{
    const struct unknown_template *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

static void report_names(const struct hole_list *list)
{
    json_t *rows = json_array();
    struct buffer names = {0};
    for (size_t index = 0; index < list->template_count && index < REPORTED_NAMES; index++) {
        struct unknown_template row = list->templates[index];
        json_array_append_new(rows, json_pack("{sosI}", "name",
                                              json_string_lossy(row.name, strlen(row.name)),
                                              "count", (json_int_t)row.count));
        if (index < NOTED_NAMES) {
            char *item =
                format_string("%s{{%s}} (%" PRIu64 ")", index ? ", " : "", row.name, row.count);
            buffer_put(&names, text_of(item));
            free(item);
        }
    }
    task_report_set("unknown_templates", rows);
    if (names.length) {
        char *note = format_string("unknown templates in mid-sentence: %" PRIu64
                                   ", most often %s; --templates adds rules for them",
                                   list->unknown_count, buffer_text(&names).bytes);
        task_report_set("notes", json_pack("[o]", json_string_lossy(note, strlen(note))));
        free(note);
    }
    free(names.bytes);
}

void hole_list_commit(struct hole_list *list)
{
    block_writer_end_and_commit(&list->writer);
    if (list->template_count > 0)
        qsort(list->templates, list->template_count, sizeof *list->templates, commonest_first);
    task_report_add_total("holes", list->count);
    report_names(list);
    for (size_t index = 0; index < list->template_count; index++)
        free(list->templates[index].name);
    free(list->templates);
    name_table_free(&list->numbers);
}

/* A number is a <skip> under every version of `words`. Right after a stop, a hole is mostly a note,
 * which should not take the next sentence's start from its first word. */
static const struct marks {
    const char *tokenizer, *usual, *after_stop;
} MARKS[] = {
    {"words", " 0 ", "\n"},
    {"whitespace", " <skip> ", " <skip> "},
    {"legacy", "\n", "\n"},
};

static const struct marks *marks_of(const char *tokenizer)
{
    for (size_t index = 0; index < LENGTH_OF(MARKS); index++)
        if (strcmp(tokenizer, MARKS[index].tokenizer) == 0)
            return &MARKS[index];
    fail_usage("'%s' is not one of words, whitespace and legacy", tokenizer);
}

static void copy_text(const struct mapped_file *text, size_t from, size_t to,
                      struct text_writer *output)
{
    while (from < to) {
        size_t end = min_u64(to, from - from % COPY_BYTES + COPY_BYTES);
        text_writer_put(output, text_between(text->bytes + from, text->bytes + end));
        from = end;
        if (from % COPY_BYTES == 0) {
            mapped_file_release_before(text, from);
            progress_report(from, text->length);
        }
    }
}

void hole_list_mark(const char *list_path, const char *text_path, const char *tokenizer,
                    const char *output_path)
{
    const struct marks *marks = marks_of(tokenizer);
    struct block_reader holes = block_reader_open(block_file_only_section(list_path, &FORMAT));
    struct mapped_file text = mapped_file_open(text_path);
    struct text_writer output = text_writer_create(output_path);
    size_t offset = 0;
    while (block_reader_has_record(&holes)) {
        uint64_t distance = block_reader_get_number(&holes);
        if (distance > text.length - offset)
            fail_damaged(text_path, "it ends before its last hole");
        copy_text(&text, offset, offset + distance, &output);
        offset += distance;
        bool after_stop = holes_follows_stop(text.bytes, text.bytes + offset);
        if (distance > 0)
            text_writer_put(&output, text_of(after_stop ? marks->after_stop : marks->usual));
    }
    copy_text(&text, offset, text.length, &output);
    text_writer_commit(&output);
    mapped_file_close(&text);
    block_reader_close(&holes);
}
