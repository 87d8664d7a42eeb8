#include "jobs/wiki/rules_file.h"

#include "common/mapped_file.h"
#include "common/output_file.h"
#include "jobs/wiki/wikitext/template_rules.h"

#include <stdlib.h>

enum {
    MAX_FILE_BYTES = 4 << 20
};

void rules_file_read(const char *path, struct buffer *rules)
{
    struct mapped_file file = mapped_file_open(path);
    if (file.length > MAX_FILE_BYTES)
        fail("%s is over the limit of 4 MiB for --templates; is it the right file?", path);
    name_put_normalized(rules, (struct text){file.length ? file.bytes : "", file.length});
    mapped_file_close(&file);

    struct template_rules checked = {0};
    template_rules_add(&checked, template_rules_built_in(), "templates.txt", text_of(""));
    template_rules_add(&checked, buffer_text(rules), path, text_of(""));
    template_rules_free(&checked);
}

void rules_file_copy(const char *path, const char *copy_path)
{
    struct buffer rules = {0};
    rules_file_read(path, &rules);
    struct output_file *copy = output_file_create(copy_path);
    output_file_write(copy, rules.bytes, rules.length);
    output_file_commit(copy);
    free(rules.bytes);
}
