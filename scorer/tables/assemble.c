#include "scorer/tables/assemble.h"

#include "common/grams/gram_merger.h"
#include "common/job/shared_file.h"
#include "common/memory.h"
#include "common/task_report.h"
#include "scorer/background_writer.h"
#include "scorer/tables/samples.h"
#include "scorer/tables/size_cap.h"

#include <stdlib.h>

/* A file that is one JSON object, or a part of it. */
struct object {
    struct text_writer out;
    struct shared_file *shared; /* NULL for a whole file */
    char separator;             /* before the next member */
};

struct assembler {
    const struct assemble_settings *settings;
    struct json_table_style style;
    struct size_cap cap;
    struct object table, supports;
    struct samples samples;
    uint64_t entries;
};

static bool fits_under_cap(struct assembler *assembler, const struct table_entry *entry)
{
    struct size_cap *cap = &assembler->cap;
    if (entry->priority != cap->border)
        return entry->priority > cap->border;
    uint64_t bytes =
        json_table_entry_bytes(&assembler->style, entry, (unsigned)assembler->settings->order);
    if (bytes > cap->bytes_left_at_border)
        return false;
    cap->bytes_left_at_border -= bytes;
    return true;
}

static struct text_writer *begin_member(struct object *object)
{
    *text_writer_reserve(&object->out, 1) = object->separator;
    object->out.cursor++;
    object->separator = ',';
    return &object->out;
}

static void add_entry(struct assembler *assembler, const struct table_entry *entry)
{
    assembler->entries++;
    json_table_put_entry(begin_member(&assembler->table), &assembler->style, entry,
                         (unsigned)assembler->settings->order);
    if (assembler->settings->with_samples)
        samples_offer(&assembler->samples, &assembler->style, entry,
                      (unsigned)assembler->settings->order);
    if (assembler->settings->support_path)
        json_table_put_support(begin_member(&assembler->supports), &assembler->style, entry);
}

/* Each entry's words are asked for while the one before it is formatted. */
static void add_batch(struct assembler *assembler, struct gram_batch batch, struct gram_shape shape)
{
    struct table_entry entry = {0};
    for (size_t i = 0; i <= batch.count; i++) {
        struct table_entry next = {0};
        if (i < batch.count) {
            next = fragment_decode(&batch.grams[i], batch.payloads + batch.grams[i].payload_offset,
                                   shape);
            json_table_prefetch(&assembler->style, &next, shape.rest_words + 1);
        }
        if (i > 0 && fits_under_cap(assembler, &entry))
            add_entry(assembler, &entry);
        entry = next;
    }
}

static struct text object_end(bool has_members)
{
    return text_of(has_members ? "}" : "{}");
}

static struct object open_part(const struct assemble_settings *settings, const char *path,
                               const char *receipt_path, size_t first_stretch)
{
    const size_t part = settings->part;
    uint64_t *all_sizes = stretch_sizes_read(&settings->stretch_files, first_stretch + part + 1);
    uint64_t *sizes = all_sizes + first_stretch, before = 0;
    for (size_t i = 0; i < part; i++)
        before += sizes[i];
    if (part + 1 == settings->part_count)
        sizes[part] += object_end(before + sizes[part] > 0).length;
    struct shared_file *file = shared_file_open(path, receipt_path);
    struct object object = {shared_file_begin_stretch(file, sizes, part), file, before ? ',' : '{'};
    free(all_sizes);
    return object;
}

static struct object open_object(const struct assemble_settings *settings, const char *path,
                                 const char *receipt_path, size_t first_stretch, bool in_background)
{
    if (receipt_path)
        return open_part(settings, path, receipt_path, first_stretch);
    return (struct object){(in_background ? background_writer_create : text_writer_create)(path),
                           NULL, '{'};
}

static void commit_object(struct object *object, const struct assemble_settings *settings)
{
    if (settings->part + 1 == settings->part_count)
        text_writer_put(&object->out, object_end(object->separator == ','));
    text_writer_commit(&object->out);
    if (object->shared)
        shared_file_commit(object->shared);
}

void assemble_table(const struct assemble_settings *settings)
{
    unsigned order = (unsigned)settings->order;
    struct vocabulary vocabulary = vocabulary_open(settings->vocabulary_path);
    struct assembler assembler = {.settings = settings,
                                  .style =
                                      json_table_style_create(&vocabulary, settings->usual_case),
                                  .cap = SIZE_CAP_NONE};
    assembler.table =
        open_object(settings, settings->table_path, settings->receipt_path,
                    table_first_stretch(order, settings->part_count), settings->with_second_core);
    if (settings->support_path)
        assembler.supports =
            open_object(settings, settings->support_path, settings->support_receipt_path, 0, false);
    if (settings->size_files.count)
        assembler.cap = size_cap_for_table(&settings->size_files, settings->max_bytes, order,
                                           (unsigned)settings->model_order);

    struct gram_shape shape = fragment_shape(order, vocabulary.word_bits);
    struct gram_merger *merger = gram_merger_open_part(
        settings->fragments.items, settings->fragments.count, &fragment_format, shape,
        settings->receipt_path ? settings->receipt_path : settings->table_path, settings->part,
        settings->part_count);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;)
        add_batch(&assembler, batch, shape);
    gram_merger_close(merger);

    commit_object(&assembler.table, settings);
    if (settings->support_path)
        commit_object(&assembler.supports, settings);
    char *name = format_string("contexts_of_order_%u", order);
    task_report_add_total(name, assembler.entries);
    free(name);
    if (assembler.samples.list)
        task_report_set("samples", assembler.samples.list);
    json_table_style_free(&assembler.style);
    vocabulary_close(&vocabulary);
}
