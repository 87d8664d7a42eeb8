#include "scorer/export/sqlite/counts_schema.h"

#include "common/database/follower_row.h"
#include "common/memory.h"
#include "scorer/export/sqlite/summaries.h"

#include <stdio.h>
#include <stdlib.h>

static const char TABLES[] =
    "CREATE TABLE words(id INTEGER PRIMARY KEY, w TEXT, count INTEGER, usual TEXT);"
    "CREATE UNIQUE INDEX words_by_w ON words(w);"
    "CREATE TABLE places(place INTEGER PRIMARY KEY);" SUMMARY_TABLES;

/* The trigrams view joins grams2 only so that a look-up by w1 alone has an index to follow; its
 * WHERE leads other look-ups straight to the pair's row. A look-up by ctx can have no index. */
static const char VIEWS[] =
    "CREATE VIEW unigrams AS SELECT w, count FROM words WHERE count > 0;"
    "CREATE VIEW bigrams AS SELECT a.w AS ctx, z.w AS w, g.count AS count\n"
    "  FROM grams2 g JOIN words a ON a.id = g.c1 JOIN words z ON z.id = g.next;"
    "CREATE VIEW trigrams AS SELECT a.w || ' ' || b.w AS ctx, z.w AS w,\n"
    "  g.count AS count, a.w AS w1, b.w AS w2\n"
    "  FROM words a, words b, grams2 pair, grams3 g, words z\n"
    "  WHERE (a.id, b.id, z.id) = (g.c2, g.c1, g.next) AND (a.id, b.id) = (pair.c1, pair.next)\n"
    "  AND pair.first = (SELECT max(first) FROM followers2 WHERE c1 = a.id AND first <= b.id);"
    "CREATE VIEW fourgrams AS SELECT a.w || ' ' || b.w || ' ' || c.w AS ctx, z.w AS w,\n"
    "  g.count AS count, a.w AS w1, b.w AS w2, c.w AS w3\n"
    "  FROM words a, words b, words c, grams4 g, words z\n"
    "  WHERE (a.id, b.id, c.id, z.id) = (g.c3, g.c2, g.c1, g.next);"
    "CREATE VIEW fivegrams AS SELECT a.w || ' ' || b.w || ' ' || c.w || ' ' || d.w AS ctx,\n"
    "  z.w AS w, g.count AS count, a.w AS w1, b.w AS w2, c.w AS w3, d.w AS w4\n"
    "  FROM words a, words b, words c, words d, grams5 g, words z\n"
    "  WHERE (a.id, b.id, c.id, d.id, z.id) = (g.c4, g.c3, g.c2, g.c1, g.next);";

/* Those of a typical model. Without them the planner cannot tell which table to start from. */
static const char STATISTICS[] =
    "ANALYZE sqlite_master;"
    "INSERT INTO sqlite_stat1 VALUES ('words', 'words_by_w', '300000 1'), ('places', NULL, '64'),"
    "  ('followers2', 'followers2', '400000 2 1'), ('followers3', 'followers3', '7000000 20 1 1'),"
    "  ('followers4', 'followers4', '20000000 60 3 1 1'),"
    "  ('followers5', 'followers5', '30000000 90 5 2 1 1');";

/* The sum of digits `first` to `end` of the number at `place` in a blob of follower_row.h. A digit
 * that is 0, or past the blob's end, is an empty text to unicode(). */
static void print_digits(FILE *sql, const char *blob, unsigned first, unsigned end,
                         unsigned word_digits)
{
    for (unsigned digit = first; digit < end; digit++) {
        if (digit == 0)
            fprintf(sql, "ifnull(unicode(substr(%s, place, 1)), 0)", blob);
        else
            fprintf(sql,
                    "\n    + (ifnull(unicode(substr(%s, place + length(words) / %u * %u, 1)), 0) "
                    "<< %u)",
                    blob, word_digits, digit, digit * DIGIT_BITS);
    }
}

/* CROSS JOIN has a row unpacked only once all that is asked of its context is known to hold. It
 * would keep the trigrams view from starting at grams2. */
static void print_grams_view(FILE *sql, unsigned order, unsigned word_digits)
{
    fprintf(sql, "CREATE VIEW grams%u AS SELECT ", order);
    for (unsigned word = 1; word < order; word++)
        fprintf(sql, "c%u, ", word);
    fputs("first,\n  ", sql);
    print_digits(sql, "words", 0, word_digits, word_digits);
    fputs(" AS next,\n  1 + ", sql);
    print_digits(sql, "counts", 0, 1, word_digits);
    fprintf(sql, " + CASE WHEN length(counts) > length(words) / %u THEN 0", word_digits);
    print_digits(sql, "counts", 1, MAX_DIGITS, word_digits);
    fprintf(sql,
            " ELSE 0 END AS count\n  FROM followers%u %s places ON place <= length(words) / %u;",
            order, order == MIN_ORDER ? "JOIN" : "CROSS JOIN", word_digits);
}

char *counts_schema(unsigned word_digits)
{
    char *script;
    size_t length;
    FILE *sql = open_memstream(&script, &length);
    if (!sql)
        fail_errno("cannot make the schema of counts.sqlite");
    fputs(TABLES, sql);
    for (unsigned place = 1; place <= ROW_FOLLOWERS; place++)
        fprintf(sql, "INSERT INTO places VALUES (%u);", place);
    for (unsigned order = MIN_ORDER; order <= MAX_TABLE_ORDER; order++) {
        char *table = follower_table_sql(order);
        fputs(table, sql);
        free(table);
        print_grams_view(sql, order, word_digits);
    }
    if (fputs(VIEWS, sql) < 0 || fputs(STATISTICS, sql) < 0 || fclose(sql) != 0)
        fail_errno("cannot make the schema of counts.sqlite");
    return script;
}
