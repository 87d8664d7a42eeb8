/* The one reader of users' files. It opens a path, stdin or a slice; decompresses gzip, bzip2, xz
 * and zstd; converts --encoding; and hands out blocks of whole records. In plain text a record is a
 * line. Any fault ends the program with a message that names the file and the place.
 *
 *   struct input_reader *reader = input_open(path, &settings);
 *   while (input_next_record(reader, &record))    // or input_next_block, or input_next_text
 *       ...
 *   input_close(reader);
 *
 * Use one input_next_ function on a reader. What it returns is valid until the next call, and
 * MAPPED_PADDING_BYTES after it are readable. A record may have any length: a long one is held in a
 * nameless temporary file, not in memory. Lines count from 1 at the start of the file or slice. */
#ifndef COMMON_INPUT_READER_H
#define COMMON_INPUT_READER_H

#include "common/buffer.h"
#include "common/input/findings.h"
#include "common/options.h"

/* Zeroed, it reads UTF-8 in the format that the file's name tells. */
struct input_settings {
    const char *format; /* --input-format; "text" for a file that is no corpus, such as ARPA */
    const char *field;
    const char *encoding;
    bool skip_bad;
    bool is_corpus;        /* warn of plain text that plainly is in another format */
    bool whole_rows;       /* a raw Parquet record is all of its row, as JSON */
    uint64_t memory_bytes; /* for a decompressor; 0 is no limit */
    uint64_t threads;      /* for xz and Parquet */
    const char *copies;    /* paths that start so are plain copies, which `decompress` wrote */
};

/* Rows for a table of options. */
// clang-format off
#define INPUT_OPTIONS(settings)                                                                    \
    {"--input-format NAME", OPTION_TEXT, &(settings).format, OPTIONAL,                             \
     "text, jsonl, csv, tsv, parquet, wet or srt (by the file's name)"},                           \
    {"--field NAME|N", OPTION_TEXT, &(settings).field, OPTIONAL,                                   \
     "the JSON key, or the column, that holds the text"},                                          \
    {"--skip-bad", OPTION_FLAG, &(settings).skip_bad, OPTIONAL, "leave out malformed records"},    \
    {"--encoding NAME", OPTION_TEXT, &(settings).encoding, OPTIONAL, "of the input (UTF-8)"}
/* For the tasks of a job. */
#define INPUT_TASK_OPTIONS(settings)                                                               \
    INPUT_OPTIONS(settings),                                                                       \
    {"--copies PREFIX", OPTION_TEXT, &(settings).copies, OPTIONAL,                                 \
     "paths that start so are plain copies"}
// clang-format on

struct input_record {
    struct text raw;  /* as in the file, with its line end if it has one */
    struct text text; /* without a BOM or a last line end; a document may hold many lines */
    uint64_t line;    /* where it starts */
};

struct input_block {
    struct text bytes;
    uint64_t line;
    bool at_file_start;
    struct input_layout *layout; /* the reader's, until it is closed */
};

struct input_reader;

/* "-" is stdin. A pipe is read as it comes. The reader keeps the pointers that it is given. */
struct input_reader *input_open(const char *path, const struct input_settings *settings);
/* For a copy: `name` is in the messages, and tells the format. */
struct input_reader *input_open_as(const char *path, const char *name,
                                   const struct input_settings *settings);
struct input_reader *input_open_slice(const struct slice *slice,
                                      const struct input_settings *settings);
/* Warns of its findings. */
void input_close(struct input_reader *reader);
/* For a caller that adds up the findings of many files. They last until it is closed. */
struct input_findings input_findings(const struct input_reader *reader);
void input_close_quietly(struct input_reader *reader);

/* For messages: the path, or "standard input". */
const char *input_name(const struct input_reader *reader);
const struct input_layout *input_layout(const struct input_reader *reader);
/* A table's raw lines up to its first record; otherwise empty. */
struct text input_header(const struct input_reader *reader);

bool input_next_record(struct input_reader *reader, struct input_record *record);

/* Raw records, some hundred kilobytes at a time. */
bool input_next_block(struct input_reader *reader, struct input_block *block);
/* Takes the first record off a block. Threads may do so at once, each with its own `scratch` and
 * its own copy of a block's bytes, which needs the same padding. */
bool input_block_take_record(struct input_block *block, struct buffer *scratch,
                             struct input_record *record);

/* For the tokenizer: `block->bytes` is whole lines of text, with nothing of the format left. */
bool input_next_text(struct input_reader *reader, struct input_block *block);
/* Adds what the tokenizer found in that text to the reader's findings. */
void input_note_invalid(struct input_reader *reader, uint64_t line_ends, uint64_t invalid_bytes,
                        uint64_t first_invalid_line);
/* Says how far that text has been read. Returns about how many bytes of the slice are behind. */
uint64_t input_leave_behind(struct input_reader *reader, size_t text_bytes);

/* Any number of bytes, for a copy. Empty at the end. */
struct text input_next_bytes(struct input_reader *reader);

enum {
    INPUT_CONVERSION_BYTES = 512 << 10 /* any decompressor needs more */
};

/* What decompressing or converting the slice takes. Only where that is 0 can its file be cut. */
uint64_t input_memory_needed(const struct slice *slice, const struct input_settings *settings);
/* Sets aside the reader's part of a task's memory, in `settings` too, and returns it. */
uint64_t input_reserve_memory(struct input_settings *settings, const struct slice_list *slices,
                              uint64_t task_bytes);

#endif
