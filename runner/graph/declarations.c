#include "runner/graph/declarations.h"

#include "common/checksum.h"
#include "common/files.h"
#include "common/input/chunk_plan.h"
#include "common/input/formats/layout.h"
#include "common/job/layout.h"
#include "common/job/records.h"
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/options.h"
#include "runner/graph/graph_builder.h"
#include "runner/inputs/input_list.h"
#include "runner/publish/destination.h"

#include <stdlib.h>

struct loader {
    struct graph_builder builder;
    struct job *job;
    uint32_t *texts; /* the files that are cut into chunks: the inputs, or their plain copies */
    size_t text_count;
    struct chunk_plan plan;
    struct string_list settings, side_files;
    uint32_t phase_start;
};

static uint32_t index_below(const char *word, size_t limit)
{
    uint64_t index = record_number(word);
    if (index >= limit)
        fail("the job refers to chunk or input %s, which does not exist", word);
    return (uint32_t)index;
}

static uint32_t stage_named(const struct loader *loader, const char *name)
{
    for (uint32_t stage = 0; stage < loader->job->stages.count; stage++)
        if (strcmp(graph_stage_name(&loader->builder.graph, stage), name) == 0)
            return stage;
    fail("the job has no stage '%s'", name);
}

static void add_chunk(struct loader *loader, struct task *task, const char *number)
{
    const struct chunk_plan *plan = &loader->plan;
    uint32_t chunk = index_below(number, plan->chunk_count);
    for (size_t i = chunk_plan_start(plan, chunk); i < plan->chunk_ends[chunk]; i++) {
        const struct piece *piece = &plan->pieces[i];
        if (piece->text >= loader->text_count)
            fail("the plan of chunks does not fit the inputs; use --force");
        graph_add_range(
            &loader->builder, &task->ranges,
            (struct file_range){loader->texts[piece->text], 0, piece->offset, piece->length});
    }
}

static void add_side_file(struct loader *loader, struct task *task, const char *flag,
                          const char *path)
{
    struct stat status;
    struct content content;
    if (stat(path, &status) != 0 || !content_of_file(path, 1, &content))
        fail_errno("cannot read %s, given to %s", path, flag);
    struct graph_builder *builder = &loader->builder;
    uint32_t file = graph_add_source(builder, path, path, content, file_stamp(&status));
    struct file_range range = {file, graph_add_string(builder, flag), 0, content.size_bytes};
    graph_add_range(builder, &task->ranges, range);
}

struct task_draft {
    struct task task;
    struct string_list inputs, outputs, tuning;
};

/* Returns how many of the words the option took. The "--" that ends them keeps all in bounds. */
static size_t take_task_option(struct loader *loader, struct task_draft *draft, const char **words)
{
    struct task *task = &draft->task;
    const char *option = words[0];
    if (strcmp(option, "--in") == 0 || strcmp(option, "--out") == 0) {
        size_t taken = 1;
        for (; strncmp(words[taken], "--", 2) != 0; taken++)
            string_list_add(option[2] == 'i' ? &draft->inputs : &draft->outputs, words[taken]);
        return taken;
    }
    bool *flag = strcmp(option, "--remote") == 0            ? &task->remote
                 : strcmp(option, "--alone") == 0           ? &task->alone
                 : strcmp(option, "--repeatable") == 0      ? &task->repeatable
                 : strcmp(option, "--writes-part") == 0     ? &task->writes_part
                 : strcmp(option, "--reads-heads") == 0     ? &task->reads_heads
                 : strcmp(option, "--all-named-texts") == 0 ? &task->lists_inputs
                                                            : NULL;
    if (flag) {
        *flag = true;
        return 1;
    }
    if (strcmp(option, "--slice") == 0) {
        struct file_range range = {index_below(words[1], loader->job->input_count), 0,
                                   record_number(words[2]), record_number(words[3])};
        graph_add_range(&loader->builder, &task->ranges, range);
        return 4;
    }
    if (strcmp(option, "--source") == 0) {
        add_side_file(loader, task, words[1], words[2]);
        return 3;
    }
    if (strcmp(option, "--needs-memory") == 0)
        task->needed_memory_bytes = record_number(words[1]);
    else if (strcmp(option, "--stage") == 0)
        task->stage = stage_named(loader, words[1]);
    else if (strcmp(option, "--tune") == 0)
        string_list_add(&draft->tuning, words[1]);
    else if (strcmp(option, "--chunk") == 0)
        add_chunk(loader, task, words[1]);
    else if (strcmp(option, "--estimate") == 0)
        task->estimate_bytes = record_number(words[1]);
    else
        fail("a task of the job has the unknown option %s", option);
    return 2;
}

static void link_files(struct loader *loader, struct task_draft *draft)
{
    struct graph_builder *builder = &loader->builder;
    struct task *task = &draft->task;
    for (size_t i = 0; i < draft->inputs.count; i++)
        graph_add_link(builder, &task->inputs, graph_find_output(builder, draft->inputs.items[i]));
    for (size_t i = 0; task->lists_inputs && i < loader->text_count; i++)
        graph_add_link(builder, &task->inputs, loader->texts[i]);
    for (uint32_t i = 0; i < task->ranges.count; i++)
        graph_add_link(builder, &task->inputs, builder->graph.ranges[task->ranges.first + i].file);
    task->outputs = (struct span){builder->graph.count.files, (uint32_t)draft->outputs.count};
    for (size_t i = 0; i < draft->outputs.count; i++)
        graph_add_output(builder, draft->outputs.items[i]);
}

static void declare_task(struct loader *loader, const char **words, size_t count)
{
    struct graph_builder *builder = &loader->builder;
    struct task_draft draft = {.task.name = graph_add_string(builder, words[0])};
    struct task *task = &draft.task;
    size_t at = 1;
    while (at < count && strcmp(words[at], "--") != 0)
        at += take_task_option(loader, &draft, words + at);
    if (at + 1 >= count)
        fail("the task %s has no command", words[0]);
    task->arguments = graph_add_words(builder, words + at + 1, count - at - 1);
    task->tuning = graph_add_words(builder, draft.tuning.items, draft.tuning.count);
    link_files(loader, &draft);
    task->phase_start = loader->phase_start;
    graph_add_task(builder, task);
    free(draft.inputs.items);
    free(draft.outputs.items);
    free(draft.tuning.items);
}

static struct file *output_at(const struct loader *loader, const char *path)
{
    return &loader->builder.graph.files[graph_find_output(&loader->builder, path)];
}

static void declare_scratch(struct loader *loader, const char **paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        output_at(loader, paths[i])->scratch = true;
}

static void declare_destination(struct loader *loader, const char **words, size_t count)
{
    struct destination destination = destination_resolve(words[1]);
    string_id id = graph_add_string(&loader->builder, destination.path);
    struct file *file = output_at(loader, words[0]);
    file->destination = id;
    file->streamed = destination.is_stream;
    file->is_model = count > 2;
    free(destination.path);
}

static void declare_plain_copy(struct loader *loader, const char *input, const char *path)
{
    uint32_t text = index_below(input, loader->job->input_count);
    loader->texts[text] = graph_find_output(&loader->builder, path);
    output_at(loader, path)->name = loader->builder.graph.files[text].name;
}

/* Messages call it by its last part, which is the name that it is published under. */
static void declare_only_text(struct loader *loader, const char *path)
{
    string_id name = graph_add_string(&loader->builder, basename(path));
    loader->texts[0] = graph_find_output(&loader->builder, path);
    loader->text_count = 1;
    output_at(loader, path)->name = name;
}

static void declare_job(struct loader *loader, const char **words)
{
    struct job *job = loader->job;
    job->name = graph_add_string(&loader->builder, *words++);
    job->out_directory = graph_add_string(&loader->builder, *words++);
    job->bin_directory = graph_add_string(&loader->builder, *words++);
    job->run_id = record_number(*words++);
    job->workers = (uint32_t)record_number(*words++);
    job->stall_seconds = record_number(*words++);
    bool *flags[] = {&job->force,      &job->keep_runs,          &job->quiet,   &job->check_disk,
                     &job->disposable, &job->local_takes_remote, &job->on_nodes};
    for (size_t i = 0; i < LENGTH_OF(flags); i++)
        *flags[i] = strcmp(*words++, "true") == 0;
}

static void declare_host(struct graph_builder *builder, const char **words)
{
    struct host host = {.name = graph_add_string(builder, words[0]),
                        .slots = (uint32_t)record_number(words[2]),
                        .slot_memory_bytes = record_number(words[3])};
    host.login = *words[1] ? graph_add_string(builder, words[1]) : 0;
    graph_add_host(builder, host);
}

static void declare(struct loader *loader, const char *kind, const char **words, size_t count)
{
    struct graph_builder *builder = &loader->builder;
    struct job *job = loader->job;
    if (strcmp(kind, "task") == 0) {
        declare_task(loader, words, count);
    } else if (strcmp(kind, "scratch") == 0) {
        declare_scratch(loader, words, count);
    } else if (strcmp(kind, "publish") == 0) {
        declare_destination(loader, words, count);
    } else if (strcmp(kind, "plain-copy") == 0) {
        declare_plain_copy(loader, words[0], words[1]);
    } else if (strcmp(kind, "text") == 0) {
        declare_only_text(loader, words[0]);
    } else if (strcmp(kind, "chunks") == 0) {
        loader->plan = chunk_plan_read(words[0]);
        job->first_planned_task = builder->graph.count.tasks;
    } else if (strcmp(kind, "setting") == 0) {
        string_list_add(&loader->settings, words[0]);
        string_list_add(&loader->settings, words[1]);
    } else if (strcmp(kind, "fingerprint") == 0) {
        for (size_t i = 0; i < count; i++)
            job->fingerprint = checksum_bytes(words[i], strlen(words[i]) + 1, job->fingerprint);
    } else if (strcmp(kind, "stages") == 0) {
        job->stages = graph_add_words(builder, words + 1, count - 1);
        job->stop_stage = stage_named(loader, words[0]);
    } else if (strcmp(kind, "host") == 0) {
        declare_host(builder, words);
    } else if (strcmp(kind, "side-file") == 0) {
        string_list_add(&loader->side_files, words[0]);
    } else if (strcmp(kind, "phase") == 0) {
        loader->phase_start = builder->graph.count.tasks;
    } else if (strcmp(kind, "job") == 0) {
        declare_job(loader, words);
    } else {
        fail("the job declares an unknown '%s'", kind);
    }
}

static void add_input(void *context, const struct input *input)
{
    struct loader *loader = context;
    struct job *job = loader->job;
    graph_add_source(&loader->builder, input->path, input->name, input->content, input->stamp);
    job->fingerprint = checksum_bytes(&input->content, sizeof input->content, job->fingerprint);
    enum input_format format = input_format_by_name(input->name);
    if (format != FORMAT_TEXT)
        job->fingerprint = checksum_bytes(&format, sizeof format, job->fingerprint);
    job->input_count++;
}

static void load_inputs(struct loader *loader)
{
    input_list_read(add_input, loader);
    loader->text_count = loader->job->input_count;
    loader->texts = allocate(loader->text_count, sizeof *loader->texts);
    for (uint32_t i = 0; i < loader->text_count; i++)
        loader->texts[i] = i;
}

struct graph declarations_load(void)
{
    struct loader loader = {.builder = graph_builder_create()};
    loader.job = loader.builder.graph.job;
    load_inputs(&loader);
    struct mapped_file declarations = mapped_file_open(DECLARATIONS_PATH);
    struct record_reader reader = record_reader_open(declarations.bytes, declarations.length);
    while (record_reader_next(&reader))
        declare(&loader, reader.words[0], reader.words + 1, reader.word_count - 1);
    loader.job->settings =
        graph_add_words(&loader.builder, loader.settings.items, loader.settings.count);
    loader.job->side_files =
        graph_add_words(&loader.builder, loader.side_files.items, loader.side_files.count);
    free(loader.side_files.items);
    chunk_plan_free(&loader.plan);
    free(loader.settings.items);
    free(loader.texts);
    mapped_file_close(&declarations);
    return loader.builder.graph;
}
