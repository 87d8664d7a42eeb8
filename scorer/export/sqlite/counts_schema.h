/* The tables of counts.sqlite, and the views that turn their rows into n-grams for any SQLite. */
#ifndef SCORER_EXPORT_SQLITE_COUNTS_SCHEMA_H
#define SCORER_EXPORT_SQLITE_COUNTS_SCHEMA_H

/* An SQL script, for the caller to free(). */
char *counts_schema(unsigned word_digits);

#endif
