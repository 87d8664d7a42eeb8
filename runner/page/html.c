#include "runner/page/html.h"

#include <assert.h>
#include <stdarg.h>
#include <string.h>

static void put_escaped(FILE *page, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(entities[found - special], page);
        else
            fputc(*text, page);
    }
}

void html(FILE *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format == '%') {
            format++;
            assert(*format == 's');
            put_escaped(page, va_arg(arguments, const char *));
        } else {
            fputc(*format, page);
        }
    }
    va_end(arguments);
}

void html_run_label(FILE *page, const struct run *run)
{
    html(page, "<span class=\"run\"><i style=\"background:%s\"></i><bdi>%s</bdi></span>",
         run->colour, run_name(run));
}

void html_open_card(FILE *page, const struct runs *runs, const struct run *run, const char *title)
{
    html(page, "<div class=\"card\"><h3>%s ", title);
    if (runs->count > 1)
        html_run_label(page, run);
    html(page, "</h3>\n");
}

void html_open_chart(FILE *page, const struct runs *runs, const char *title)
{
    html(page, "<div class=\"card\"><h3>%s ", title);
    for (size_t i = 0; runs->count > 1 && i < runs->count; i++)
        html_run_label(page, &runs->items[i]);
    html(page, "</h3>\n");
}
