#include "runner/publish/report.h"

#include "common/job/layout.h"
#include "common/memory.h"
#include "common/task_report.h"
#include "runner/execute/system.h"
#include "runner/plan/disk_space.h"
#include "runner/plan/marker.h"
#include "runner/status/journal.h"
#include "runner/status/stage_tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REPORT_VERSION = 1,
    MAX_LISTED_INPUTS = 1000,
};

static json_t *json_text(const char *text)
{
    return json_string_lossy(text, strlen(text));
}

static json_t *json_seconds(double seconds)
{
    return json_real(round(seconds * 10000) / 10000);
}

static json_int_t integer_in(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

static void add_to(json_t *object, const char *name, json_int_t amount)
{
    json_object_set_new(object, name, json_integer(integer_in(object, name) + amount));
}

static void raise_to(json_t *object, const char *name, json_int_t amount)
{
    if (amount >= integer_in(object, name))
        json_object_set_new(object, name, json_integer(amount));
}

static json_t *settings_of(const struct graph *graph)
{
    json_t *settings = json_object();
    for (uint32_t i = 0; i < graph->job->settings.count; i += 2) {
        const char *text = graph_word(graph, graph->job->settings, i + 1);
        json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
        if (!json_is_number(value) && !json_is_boolean(value)) {
            json_decref(value);
            value = json_text(text);
        }
        json_object_set_new(settings, graph_word(graph, graph->job->settings, i), value);
    }
    return settings;
}

static void add_inputs(json_t *report, const struct graph *graph)
{
    json_t *inputs = json_array();
    for (uint32_t i = 0; i < graph->job->input_count; i++) {
        json_int_t bytes = (json_int_t)graph->files[i].content.size_bytes;
        json_t *name = json_text(graph_string(graph, graph->files[i].name));
        if (i < MAX_LISTED_INPUTS)
            json_array_append_new(inputs, json_pack("{sO sI}", "name", name, "bytes", bytes));
        json_decref(name);
        add_to(report, "input_files", 1);
        add_to(report, "input_bytes", bytes);
    }
    json_object_set_new(report, "inputs", inputs);
}

/* By falling support; among equals, the earlier task's come first. */
static void add_sampled_contexts(json_t *samples, const json_t *more)
{
    for (size_t i = 0, place = 0; i < json_array_size(more); i++) {
        json_t *sample = json_array_get(more, i);
        while (place < json_array_size(samples) &&
               integer_in(json_array_get(samples, place), "support") >=
                   integer_in(sample, "support"))
            place++;
        json_array_insert(samples, place, sample);
        json_array_remove(samples, REPORT_SAMPLE_COUNT);
    }
}

static void add_findings(json_t *report, json_t *findings)
{
    const char *name, *total_name;
    json_t *value, *amount;
    journal_task_messages(findings, true);
    json_object_foreach(findings, name, value)
    {
        if (strcmp(name, "totals") == 0) {
            json_object_foreach(value, total_name, amount)
                add_to(json_object_get(report, name), total_name, json_integer_value(amount));
        } else if (strcmp(name, "notes") == 0) {
            json_array_extend(json_object_get(report, name), value);
        } else if (strcmp(name, "samples") == 0 && json_object_get(report, name)) {
            add_sampled_contexts(json_object_get(report, name), value);
        } else if (strcmp(name, "warnings") != 0 && strcmp(name, OUTPUT_CONTENTS_KEY) != 0) {
            json_object_set(report, name, value);
        }
    }
}

static json_t *describe_task(const struct graph *graph, const struct task *task,
                             const struct marker *marker)
{
    uint64_t written = 0;
    for (uint32_t i = 0; i < task->outputs.count; i++)
        written += task_output(graph, task, i)->content.size_bytes;
    bool reused = marker->run_id != graph->job->run_id;
    double began = marker->started - (double)marker->run_id * 1e-6;
    return json_pack("{ss ss sb ss so so so sI sI sI}", "name", graph_string(graph, task->name),
                     "stage", graph_stage_name(graph, task->stage), "reused", reused, "host",
                     marker->host, "started_seconds", json_seconds(began), "seconds",
                     json_seconds(marker->ended - marker->started), "cpu_seconds",
                     json_seconds(marker->outcome.cpu_seconds), "peak_memory_bytes",
                     (json_int_t)marker->outcome.peak_memory_bytes, "input_bytes",
                     (json_int_t)task_input_bytes(graph, task), "output_bytes",
                     (json_int_t)written);
}

static void add_stage(json_t *report, const struct graph *graph, uint32_t index)
{
    json_t *stage = json_pack("{ss sf sb}", "name", graph_stage_name(graph, index), "seconds", 0.0,
                              "reused", true);
    struct stage_tally tally = {0};
    double cpu_seconds = 0;
    struct marker marker;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (task->stage != index || !marker_read(graph_string(graph, task->name), &marker))
            continue;
        json_t *entry = describe_task(graph, task, &marker);
        bool reused = json_is_true(json_object_get(entry, "reused"));
        if (!reused)
            json_object_set_new(stage, "reused", json_false());
        add_to(stage, "tasks", 1);
        add_to(stage, "reused_tasks", reused);
        add_to(stage, "input_bytes", integer_in(entry, "input_bytes"));
        add_to(stage, "output_bytes", integer_in(entry, "output_bytes"));
        json_array_append_new(json_object_get(report, "tasks"), entry);
        cpu_seconds += marker.outcome.cpu_seconds;
        stage_tally_add(&tally, (struct task_period){marker.started, marker.ended,
                                                     marker.outcome.peak_memory_bytes});
        add_findings(report, marker.outcome.findings);
        marker_free(&marker);
    }
    json_int_t peak_memory = (json_int_t)stage_tally_peak_memory(&tally);
    json_object_set_new(stage, "seconds", json_seconds(stage_tally_seconds(&tally)));
    json_object_set_new(stage, "cpu_seconds", json_seconds(cpu_seconds));
    raise_to(stage, "peak_memory_bytes", peak_memory);
    raise_to(report, "peak_memory_bytes", peak_memory);
    if (tally.count)
        json_array_append(json_object_get(report, "stages"), stage);
    json_decref(stage);
    free(tally.periods);
}

static json_t *outputs_of(const struct manifest *results)
{
    json_t *outputs = json_array();
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->results[i];
        if (result->left_over)
            continue;
        json_array_append_new(
            outputs, json_pack("{so so sI}", "name", json_text(strrchr(result->path, '/') + 1),
                               "path", json_text(manifest_short_path(results, result->path)),
                               "bytes", (json_int_t)result->content.size_bytes));
    }
    return outputs;
}

static json_t *hosts_of(const struct graph *graph)
{
    json_t *hosts = json_array();
    for (const struct host *host = graph->hosts + 1; host < graph->hosts + graph->count.hosts;
         host++)
        json_array_append_new(
            hosts, json_pack("{so sb sI sI}", "name", json_text(graph_string(graph, host->name)),
                             "lost", host->dead, "sent_bytes", (json_int_t)host->sent_bytes,
                             "received_bytes", (json_int_t)host->received_bytes));
    return hosts;
}

static void add_samples(json_t *report)
{
    json_t *samples = journal_entries("sample");
    raise_to(report, "peak_disk_bytes", (json_int_t)disk_space_in_use());
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        raise_to(report, "peak_disk_bytes", integer_in(sample, "disk_bytes"));
        raise_to(report, "peak_memory_bytes", integer_in(sample, "memory_bytes"));
    }
    json_object_set_new(report, "throughput", samples);
}

/* A task waits for those that make its inputs, and for all of the earlier phases. */
static void add_critical_path(json_t *totals, const struct graph *graph)
{
    double *ends = allocate(graph->count.tasks, sizeof *ends);
    double sum = 0, longest = 0, phase_begins = 0;
    for (uint32_t i = 0; i < graph->count.tasks; i++) {
        const struct task *task = &graph->tasks[i];
        if (task->phase_start == i)
            phase_begins = longest;
        if (task->stage > graph->job->stop_stage)
            continue;
        double begins = phase_begins, seconds = fmax(task->ended - task->started, 0);
        for (uint32_t input = 0; input < task->inputs.count; input++)
            if (task_input(graph, task, input)->producer != NO_TASK)
                begins = fmax(begins, ends[task_input(graph, task, input)->producer]);
        ends[i] = begins + seconds;
        longest = fmax(longest, ends[i]);
        sum += seconds;
    }
    free(ends);
    json_object_set_new(totals, "task_seconds", json_seconds(sum));
    json_object_set_new(totals, "critical_path_seconds", json_seconds(longest));
}

json_t *report_build(const struct graph *graph, const struct manifest *results)
{
    double started = (double)graph->job->run_id * 1e-6;
    json_t *report = json_pack(
        "{si ss ss sI so so s[] s{} s[] so s[]}", "version", REPORT_VERSION, "spillgram",
        SPILLGRAM_VERSION, "job", graph_string(graph, graph->job->name), "started",
        (json_int_t)started, "seconds", json_seconds(wall_seconds() - started), "settings",
        settings_of(graph), "stages", "totals", "notes", "outputs", outputs_of(results), "tasks");
    add_inputs(report, graph);
    for (uint32_t stage = 0; stage <= graph->job->stop_stage; stage++)
        add_stage(report, graph, stage);
    add_critical_path(json_object_get(report, "totals"), graph);
    json_object_set_new(report, "warnings", journal_entries("warning"));
    if (graph->count.hosts > 1)
        json_object_set_new(report, "hosts", hosts_of(graph));
    add_samples(report);
    return report;
}

void report_write(const json_t *report, struct output_file *file)
{
    char *text = json_dumps(report, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    if (!text)
        fail("cannot write %s: out of memory", file->path);
    size_t length = strlen(text);
    text[length] = '\n';
    output_file_write(file, text, length + 1);
    output_file_commit(file);
    free(text);
}
