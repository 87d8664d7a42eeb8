#include "runner/status/journal.h"

#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/task_report.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_WARNINGS = 50
};

void journal_add(const char *kind, json_t *entry)
{
    json_t *note = json_pack("{so}", kind, entry);
    char *text = json_dumps(note, JSON_COMPACT);
    int fd = open(JOURNAL_PATH, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (text && fd >= 0) {
        /* In one write, since several processes append. */
        char *line = format_string("%s\n", text);
        (void)write_fully(fd, line, strlen(line));
        free(line);
    }
    if (fd >= 0)
        close(fd);
    free(text);
    json_decref(note);
}

json_t *journal_entries(const char *kind)
{
    json_t *entries = json_array();
    char *text = read_whole_file(JOURNAL_PATH, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        json_t *note = json_loads(line, 0, NULL);
        if (json_object_get(note, kind))
            json_array_append(entries, json_object_get(note, kind));
        json_decref(note);
    }
    free(text);
    return entries;
}

void journal_warning(const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_t *given = journal_entries("warning");
    if (json_array_size(given) >= MAX_WARNINGS)
        snprintf(text, sizeof text, "there are more warnings than these %d", MAX_WARNINGS);
    json_t *message = json_string_lossy(text, strlen(text));
    bool fresh = true;
    for (size_t i = 0; fresh && i < json_array_size(given); i++)
        fresh = !json_equal(message, json_array_get(given, i));
    if (fresh) {
        warning("%s", text);
        journal_add("warning", json_incref(message));
    }
    json_decref(given);
    json_decref(message);
}

void journal_task_messages(const json_t *findings, bool quiet)
{
    const json_t *warnings = json_object_get(findings, "warnings");
    const json_t *notes = json_object_get(findings, "notes");
    const char *message;
    for (size_t i = 0; (message = json_string_value(json_array_get(warnings, i))); i++)
        journal_warning("%s", message);
    for (size_t i = 0; !quiet && (message = json_string_value(json_array_get(notes, i))); i++)
        fprintf(stderr, "spillgram: note: %s\n", message);
}
