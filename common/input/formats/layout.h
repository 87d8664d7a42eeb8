/* Settles how a file is read, and reads single records by that. */
#ifndef COMMON_INPUT_FORMATS_LAYOUT_H
#define COMMON_INPUT_FORMATS_LAYOUT_H

#include "common/input/formats/format.h"
#include "common/input/reader.h"

/* By the suffix in any letter case, less that of a compression. */
enum input_format input_format_by_name(const char *name);
/* By --input-format, or else by the name. */
enum input_format input_format_chosen(const struct input_settings *settings, const char *name);

/* `head` is the first FILE_HEAD_BYTES as UTF-8, with padding. Fails on a file that cannot be read
 * in its format. `layout->name`, its format and the key of whole Parquet rows are set already. */
void layout_settle(struct input_layout *layout, struct text head,
                   const struct input_settings *settings);

bool layout_has_line_records(const struct input_layout *layout);
/* As in `struct format`. */
size_t layout_measure(const struct input_layout *layout, struct text bytes, bool are_last);
struct extraction layout_extract(const struct input_layout *layout, struct text record, char *text);
/* Ends the program at a malformed record, or with --skip-bad counts it. */
void layout_reject(struct input_layout *layout, struct text record, uint64_t line,
                   const char *cause);

#endif
