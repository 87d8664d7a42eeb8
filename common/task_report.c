#include "common/task_report.h"

#include "common/memory.h"
#include "common/utf8.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static json_t *findings;

void task_report_set(const char *name, json_t *value)
{
    if (!findings)
        findings = json_object();
    if (json_object_set_new(findings, name, value) != 0)
        fail("cannot record '%s' for the report", name);
}

static json_t *collection(const char *name, json_t *(*create)(void))
{
    if (!json_object_get(findings, name))
        task_report_set(name, create());
    return json_object_get(findings, name);
}

void task_report_add_total(const char *name, uint64_t amount)
{
    json_t *totals = collection("totals", json_object);
    json_int_t sum = json_integer_value(json_object_get(totals, name)) + (json_int_t)amount;
    json_object_set_new(totals, name, json_integer(sum));
}

void task_report_output_content(const char *path, uint64_t size_bytes, uint64_t hash)
{
    json_object_set_new(collection(OUTPUT_CONTENTS_KEY, json_object), path,
                        json_pack("[II]", (json_int_t)size_bytes, (json_int_t)hash));
}

void task_report_add_warning(const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(collection("warnings", json_array),
                          json_string_lossy(message, strlen(message)));
}

void task_report_print(void)
{
    if (!findings)
        return;
    json_dumpf(findings, stdout, JSON_COMPACT);
    putchar('\n');
    finish_stdout();
    json_decref(findings);
    findings = NULL;
}

json_t *json_string_lossy(const char *bytes, size_t length)
{
    utf8proc_uint8_t *valid = allocate(length + 1, 3);
    size_t used = 0;
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        int32_t code = utf8_next(&at, end);
        used += (size_t)utf8proc_encode_char(code == UTF8_INVALID ? 0xfffd : code, valid + used);
    }
    json_t *string = json_stringn((const char *)valid, used);
    free(valid);
    return string;
}
