#include "common/options.h"
#include "common/task_report.h"
#include "lib/base/bytes.h"
#include "mapper/split/split.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct string_list paths;
    const char *output = NULL;
    struct input_settings corpus = {0};
    struct split_settings settings = {.chunk_bytes = 64 << 20, .workers = 1};
    const struct option_spec options[] = {
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "the plan"},
        {"--chunk-bytes SIZE", OPTION_SIZE, &settings.chunk_bytes, OPTIONAL, "to aim at (64M)"},
        {"--workers N", OPTION_NUMBER, &settings.workers, OPTIONAL, "to share the chunks (1)"},
        {"--shards N", OPTION_NUMBER, &settings.shards, OPTIONAL, "chosen from the size if 0"},
        {"--cut-at-cr", OPTION_FLAG, &settings.cut_at_cr, OPTIONAL, "a lone CR ends a line too"},
        {"--corpus", OPTION_FLAG, &corpus.is_corpus, OPTIONAL,
         "texts may be compressed, or have a format"},
        INPUT_TASK_OPTIONS(corpus),
    };
    const struct command_spec command = {
        .usage = "split --output FILE [OPTION...] [TEXT...]",
        .summary = "Plans how texts are cut into chunks of whole records. Without TEXT, their\n"
                   "paths and names are on stdin, each ended by a NUL. show-plan prints the plan.",
        .example = "split --output plan --workers 8 corpus.txt",
        COMMAND_OPTIONS(options),
        .operands = &paths,
    };
    options_parse(&command, argc, argv);
    options_check_range("--chunk-bytes", settings.chunk_bytes, 1, UINT64_MAX / 2);
    options_check_range("--workers", settings.workers, 1, UINT32_MAX);
    settings.small_bytes = min_u64(4 << 20, settings.chunk_bytes);
    settings.corpus = corpus.is_corpus ? &corpus : NULL;
    struct job_texts texts = job_texts_survey(paths, settings.corpus);
    struct chunk_plan plan = split_texts(&texts, &settings);
    free(texts.items);
    chunk_plan_write(&plan, output);
    task_report_add_total("chunks", plan.chunk_count);
    task_report_print();
    chunk_plan_free(&plan);
}
