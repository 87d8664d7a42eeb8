/* The harness of the C tests. A test is a function whose name is its title; main() calls RUN() on
 * each and returns check_status(). */
#ifndef TESTS_UNIT_CHECK_H
#define TESTS_UNIT_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int check_failures;

#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
#define RUN(test) check_run(test, #test)

static inline bool check_that(bool holds, const char *condition, const char *file, int line)
{
    if (!holds && ++check_failures <= 20)
        printf("    %s:%d: %s\n", file, line, condition);
    return holds;
}

static inline void check_run(void (*test)(void), const char *name)
{
    int failures_before = check_failures;
    test();
    printf("%s - ", check_failures == failures_before ? "ok" : "not ok");
    for (; *name; name++)
        putchar(*name == '_' ? ' ' : *name);
    putchar('\n');
    fflush(stdout);
}

static inline int check_status(void)
{
    return check_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
