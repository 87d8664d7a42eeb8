#include "common/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One write for the whole line, so that the messages of parallel tasks do not interleave. */
static void say(const char *prefix, const char *format, va_list arguments, const char *suffix)
{
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "spillgram: %s%s%s\n", prefix, message, suffix);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments, "");
    va_end(arguments);
    exit(STATUS_FAILED);
}

void fail_errno(const char *format, ...)
{
    char cause[256];
    const char *remedy =
        errno == ENOSPC || errno == EDQUOT ? "; make room, then run the same command again" : "";
    snprintf(cause, sizeof cause, ": %s%s", strerror(errno), remedy);
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments, cause);
    va_end(arguments);
    exit(STATUS_FAILED);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments, "; see --help");
    va_end(arguments);
    exit(STATUS_USAGE);
}

void fail_damaged(const char *path, const char *cause)
{
    fprintf(stderr, "spillgram: %s is damaged: %s\n", path, cause);
    exit(STATUS_DAMAGED);
}

void fail_needs_memory(size_t needed_bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments, "");
    va_end(arguments);
    printf("{\"needed_memory_bytes\":%zu}\n", needed_bytes);
    exit(STATUS_NEEDS_MEMORY);
}

void warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("warning: ", format, arguments, "");
    va_end(arguments);
}

void finish_stdout(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_errno("cannot write to standard output");
}
