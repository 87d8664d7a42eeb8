#include "query/corpus.h"

#include "common/input/lines.h"
#include "common/input/walk.h"
#include "common/text/tokenizer.h"
#include "common/utf8.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Without the file that stdout is, or `score` would read what it has printed. */
static void add_path(void *paths, const char *path, const char *name)
{
    struct stat file, output;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || fstat(STDOUT_FILENO, &output) != 0 ||
        file.st_dev != output.st_dev || file.st_ino != output.st_ino)
        string_list_add(paths, format_string("%s", path));
    else
        warning("left out %s, which is also the output", name);
}

struct string_list corpus_list_files(const struct model *model, const struct string_list *arguments)
{
    struct string_list paths = {0};
    input_walk(
        &(struct input_walk){.visit = add_path, .context = &paths, .out_directory = model->path},
        arguments);
    if (paths.count == 0)
        fail_usage("the output is the only input; send it to another file");
    return paths;
}

void corpus_check_start(const struct model *model, struct text start, const char *name)
{
    tokenizer_check_encoding(model->text.kind, start, name);
}

struct invalid_text corpus_find_invalid(const struct model *model, struct text text)
{
    const uint64_t bytes = model->text.kind == TOKENIZER_LEGACY ? 0 : utf8_count_invalid(text);
    const char *at = text.bytes;
    while (bytes > 0 && utf8_next(&at, text_end(text)) != UTF8_INVALID)
        continue;
    return (struct invalid_text){bytes, 1 + lines_count(text_between(text.bytes, at), '\n')};
}

static void visit_file(struct model *model, struct input_reader *reader, token_visitor *visit,
                       void *user)
{
    for (struct input_block block; input_next_text(reader, &block);) {
        if (block.at_file_start)
            corpus_check_start(model, block.bytes, input_name(reader));
        if (block.at_file_start && model->text.kind != TOKENIZER_LEGACY)
            block.bytes = utf8_without_bom(block.bytes);
        const struct invalid_text invalid = corpus_find_invalid(model, block.bytes);
        input_note_invalid(reader, lines_count(block.bytes, '\n'), invalid.bytes,
                           invalid.first_line);
        model_read(model, block.bytes, TEXT_WHOLE);
        for (const struct text_token *token; (token = model_next_token(model));) {
            visit(user, token);
            cache_trim(model->cache);
        }
    }
}

void corpus_visit_tokens(struct model *model, const struct string_list *arguments,
                         const struct input_settings *settings, token_visitor *visit, void *user)
{
    struct string_list paths = corpus_list_files(model, arguments);
    struct input_tally tally = {0};
    for (size_t i = 0; i < paths.count; i++) {
        struct input_reader *reader = input_open(paths.items[i], settings);
        visit_file(model, reader, visit, user);
        const struct input_findings findings = input_findings(reader);
        input_tally_add(&tally, &findings);
        input_close_quietly(reader);
    }
    input_tally_warn(&tally, warning);
    string_list_free_all(&paths);
}
