#include "common/input/long_buffer.h"
#include "common/model/merged_model.h"
#include "common/task_report.h"
#include "mapper/count/count.h"

int main(int argc, char **argv)
{
    static struct count_settings settings = {
        .order = 3, .shard_count = 1, .memory_bytes = DEFAULT_TASK_MEMORY};
    const char *tokenizer = "words";
    const struct option_spec options[] = {
        {"--slice PATH NAME OFFSET LENGTH", OPTION_SLICE, &settings.slices, OPTIONAL,
         "whole records to count; repeats"},
        INPUT_TASK_OPTIONS(settings.input),
        {"--output PREFIX", OPTION_TEXT, &settings.prefix, REQUIRED,
         "writes PREFIX.words and PREFIX.0000"},
        {"--order N", OPTION_NUMBER, &settings.order, OPTIONAL, "2 to 10 (3)"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, OPTIONAL,
         "such as words-2,locale=fr (words)"},
        {"--words-only", OPTION_FLAG, &settings.words_only, OPTIONAL,
         "a survey: write only PREFIX.words"},
        {"--usual FILE", OPTION_TEXT, &settings.usual_path, OPTIONAL,
         "keep case, with the usual spellings of this vocabulary"},
        {"--chosen FILE", OPTION_TEXT, &settings.chosen_path, OPTIONAL,
         "from choose-vocabulary; other words count as <unk>"},
        {"--shards N", OPTION_NUMBER, &settings.shard_count, OPTIONAL, "hash partitions (1)"},
        {"--file-per-shard", OPTION_FLAG, &settings.file_per_shard, OPTIONAL,
         "PREFIX.0000 holds only shard 0, PREFIX.0001 the next..."},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "this task's share (512M)"},
        {"--spill-entries N", OPTION_NUMBER, &settings.spill_entries, OPTIONAL,
         "spill a run at this many tokens"},
    };
    const struct command_spec command = {
        .usage = "count --slice PATH NAME OFFSET LENGTH --output PREFIX [FLAGS]",
        .summary = "Counts the n-grams of some text into sorted runs, divided into shards.",
        .example = "count --slice a.txt a.txt 0 \"$(wc -c <a.txt)\" --output runs/0",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--order", settings.order, MIN_ORDER, MAX_ORDER);
    options_check_range("--shards", settings.shard_count, 1, MAX_SHARDS);
    options_check_range("--memory", settings.memory_bytes, COUNT_MIN_MEMORY_BYTES, INT64_MAX);
    settings.text = text_settings_from(tokenizer, "--tokenizer");
    settings.input.is_corpus = true;
    long_buffer_set_directory(".");
    count_chunk(&settings);
    if (!settings.words_only)
        task_report_print();
    return 0;
}
