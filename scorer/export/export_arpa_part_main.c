#include "common/job/shared_file.h"
#include "common/memory.h"
#include "scorer/export/arpa.h"

#include <stdlib.h>

static struct string_list backoffs, size_files;

/* The file's stretches go from backoffs, order 1 first. */
static size_t stretch_of(const struct merged_model *model, unsigned order)
{
    return (order - 1) * model->borders.count + model->shards.part;
}

static void measure_part(const struct merged_model *model, const char *sizes_path)
{
    const size_t count = model->order * model->borders.count;
    uint64_t *sizes = allocate(count, sizeof *sizes);
    for (unsigned order = 1; order <= model->order; order++) {
        struct text_writer out = text_writer_create_draining(NULL, NULL, NULL);
        arpa_write_section(&out, false, model, order, backoffs, sizes_path);
        sizes[stretch_of(model, order)] = text_writer_position(&out);
        text_writer_commit(&out);
    }
    stretch_sizes_write(sizes_path, sizes, count);
    free(sizes);
}

static void write_part(const struct merged_model *model, const char *path, const char *receipt_path)
{
    uint64_t *sizes = stretch_sizes_read(&size_files, model->order * model->borders.count);
    struct shared_file *file = shared_file_open(path, receipt_path);
    for (unsigned order = 1; order <= model->order; order++) {
        struct text_writer out = shared_file_begin_stretch(file, sizes, stretch_of(model, order));
        arpa_write_section(&out, false, model, order, backoffs, receipt_path);
        text_writer_commit(&out);
    }
    shared_file_commit(file);
    free(sizes);
}

int main(int argc, char **argv)
{
    static struct merged_model_flags flags;
    const char *borders_path = NULL, *path = NULL, *arpa_path = NULL;
    uint64_t part = 0;
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags),
        BORDERS_OPTION(borders_path),
        PART_OPTION(part),
        {"--backoffs FILE...", OPTION_LIST, &backoffs, REQUIRED, "by order, and within it by part"},
        {"--into FILE", OPTION_TEXT, &arpa_path, OPTIONAL, "the ARPA file, for join-parts"},
        {"--sizes FILE...", OPTION_LIST, &size_files, OPTIONAL, "of all parts; needed with --into"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED,
         "the part's sizes; with --into, its receipt"},
    };
    const struct command_spec command = {
        .usage = "export-arpa-part --vocabulary FILE --totals FILE --shards PREFIX... --backoffs "
                 "FILE... --output FILE [FLAGS]",
        .summary = "Measures one part of the unpruned ARPA file, or writes it at its place.",
        .example = "export-arpa-part --vocabulary vocabulary --totals totals --shards shards/0 "
                   "--borders borders --part 3 --backoffs backoffs/* --output sizes/3",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct merged_model model;
    merged_model_open(&model, &flags);
    merged_model_keep_part(&model, borders_path, part);
    if (arpa_path)
        write_part(&model, arpa_path, path);
    else
        measure_part(&model, path);
    merged_model_close(&model);
    return 0;
}
