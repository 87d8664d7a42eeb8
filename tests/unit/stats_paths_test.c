/* Holds every path of `stats` to files whose answers are known by construction. The path NULL is
 * the general parser alone. */
#include "common/memory.h"
#include "common/random.h"
#include "jobs/stats/merge/run_merge.h"
#include "jobs/stats/slice_reader.h"
#include "tests/unit/check.h"

#include <unistd.h>

enum {
    MOST_NAMES = 6000,
    LONGEST_NAME_BYTES = 300,
    AMPLE_BYTES = 1 << 20,
    ONE_BATCH_BYTES = BATCH_WINDOW_BYTES + 3 * BATCH_MARGIN_BYTES,
};

struct answer {
    int64_t min, max, sum; /* in millionths */
    uint64_t count;
};

/* A file in the making, and the answers for all files since the sheet was started. */
struct sheet {
    char *bytes;
    size_t length, capacity;
    struct dialect_flags flags;
    const char *line_end;
    uint64_t lines, bad_rows, first_bad_line;
    struct answer answers[MOST_NAMES];
};

enum outcome {
    GOOD,
    BLANK,
    BAD
};

/* @ stands for a name, ; for the separator and $ for the line end. */
static const struct form {
    const char *text;
    enum outcome outcome;
    int64_t millionths;
} FORMS[] = {
    {"@;12$", GOOD, 12000000},
    {"@;+1.0$", GOOD, 1000000},
    {"@;007.5$", GOOD, 7500000},
    {"@;100.0$", GOOD, 100000000},
    {"@;-100.0$", GOOD, -100000000},
    {"@;-12.345678$", GOOD, -12345678},
    {"@;1234.5$", GOOD, 1234500000},
    {"@;-0.0$", GOOD, 0},
    {"@;\"12,3\"$", GOOD, 12300000},
    {"@;1.25$", GOOD, 1250000},
    {" @ ;1.5$", GOOD, 1500000},
    {"@; 2.5$", GOOD, 2500000},
    {"@;3.5 $", GOOD, 3500000},
    {"\"@\";4.5$", GOOD, 4500000},
    {"@;5.5\r\n", GOOD, 5500000},
    {"@;6.5\n", GOOD, 6500000},
    {"\xef\xbb\xbf@;7.5$", GOOD, 7500000},
    {"$", BLANK, 0},
    {" ; $", BLANK, 0},
    {"@;\"1,234\"$", BAD, 0},
    {"@$", BAD, 0},
    {"@;$", BAD, 0},
    {";1.0$", BAD, 0},
    {"1.0$", BAD, 0},
    {"@;x;1.0$", BAD, 0},
    {"@;1.0;1.0$", BAD, 0},
    {"@;--1.0$", BAD, 0},
    {"@;1-1.0$", BAD, 0},
    {"@;-.5$", GOOD, -500000},
    {"@;1.:$", BAD, 0},
    {"@;/1.0$", BAD, 0},
    {"@;1e3$", GOOD, 1000000000},
    {"\"@;1.0$", BAD, 0},
};

static batch_reader *paths[4];
static size_t path_count;
static char part_path[64];
static struct text names[MOST_NAMES];

/* A name holds its number. Many are alike in length and in all bytes but a few, wherever those
 * are, as a test of hashes and prefixes. */
static void invent_names(void)
{
    static char bytes[MOST_NAMES][LONGEST_NAME_BYTES];
    uint64_t random = 1;
    for (size_t i = 0; i < MOST_NAMES; i++) {
        char number[8];
        size_t digits = (size_t)snprintf(number, sizeof number, "%zu", i);
        size_t padding = random_below(&random, i % 16 == 15 ? 280 : i % 4 == 3 ? 40 : 10);
        memset(bytes[i], i % 3 ? 'n' : '\xc3', digits + padding);
        memcpy(bytes[i] + random_below(&random, (uint32_t)padding + 1), number, digits);
        names[i] = (struct text){bytes[i], digits + padding};
    }
}

static size_t number_in(struct text name)
{
    size_t number = 0;
    for (size_t i = 0; i < name.length; i++)
        if (name.bytes[i] >= '0' && name.bytes[i] <= '9')
            number = number * 10 + (size_t)(name.bytes[i] - '0');
    return number;
}

static struct sheet *sheet_create(char separator, const char *line_end)
{
    struct sheet *sheet = allocate(1, sizeof *sheet);
    sheet->flags.separator = separator;
    sheet->line_end = line_end;
    return sheet;
}

static void sheet_free(struct sheet *sheet)
{
    free(sheet->bytes);
    free(sheet);
}

static void append(struct sheet *sheet, struct text text)
{
    sheet->bytes = grow_array(sheet->bytes, &sheet->capacity, sheet->length + text.length, 1);
    memcpy(sheet->bytes + sheet->length, text.bytes, text.length);
    sheet->length += text.length;
}

static void expect_value(struct sheet *sheet, size_t name, int64_t millionths)
{
    struct answer *answer = &sheet->answers[name];
    if (!answer->count || millionths < answer->min)
        answer->min = millionths;
    if (!answer->count++ || millionths > answer->max)
        answer->max = millionths;
    answer->sum += millionths;
}

static void add_row(struct sheet *sheet, size_t name, struct form form)
{
    for (const char *at = form.text; *at; at++) {
        if (*at == '@')
            append(sheet, names[name]);
        else if (*at == '$')
            append(sheet, text_of(sheet->line_end));
        else
            append(sheet, (struct text){*at == ';' ? &sheet->flags.separator : at, 1});
    }
    sheet->lines++;
    if (form.outcome == GOOD)
        expect_value(sheet, name, form.millionths);
    if (form.outcome == BAD && !sheet->bad_rows++)
        sheet->first_bad_line = sheet->lines;
}

static void add_usual_row(struct sheet *sheet, size_t name, int tenths)
{
    char text[32];
    snprintf(text, sizeof text, "@;%s%d.%d$", tenths < 0 ? "-" : "", abs(tenths) / 10,
             abs(tenths) % 10);
    add_row(sheet, name, (struct form){text, GOOD, tenths * 100000LL});
}

static int draw_tenths(uint64_t *random)
{
    return (int)random_below(random, 11000) - 1000;
}

struct trial {
    struct block_writer part;
    struct slice_reader *reader;
};

static void trial_start(struct trial *trial, batch_reader *path, size_t budget_bytes)
{
    trial->part = block_writer_create(part_path, &PART_FORMAT);
    trial->reader = slice_reader_create(path, path ? line_cutter_for(cpu_level()) : NULL, true,
                                        &trial->part, budget_bytes);
}

/* Reads a copy with no byte to spare, for the sanitizer's sake, in slices of about that size. */
static void trial_read(struct trial *trial, const struct sheet *sheet, size_t slice_bytes)
{
    char *copy = memcpy(allocate(sheet->length, 1), sheet->bytes, sheet->length);
    struct mapped_file file = {.bytes = copy, .length = sheet->length};
    struct dialect dialect = dialect_detect((struct text){copy, file.length}, &sheet->flags);
    uint64_t lines = 0, bad_rows = 0, first_bad_line = 0;
    for (size_t start = 0, end; start < file.length; start = end) {
        end = min_u64(start + slice_bytes, file.length);
        while (end < file.length && copy[end - 1] != '\n' && copy[end - 1] != '\r')
            end++;
        struct slice slice = {.name = "sheet", .offset = start, .length = end - start};
        struct receipt receipt = slice_reader_read(trial->reader, &file, &dialect, &slice);
        if (receipt.bad_rows && !bad_rows)
            first_bad_line = lines + receipt.first_bad_line;
        lines += receipt.lines;
        bad_rows += receipt.bad_rows;
        receipt_free(&receipt);
    }
    CHECK(lines == sheet->lines);
    CHECK(bad_rows == sheet->bad_rows);
    CHECK(first_bad_line == sheet->first_bad_line);
    free(copy);
}

static void strike_answer(void *answers, const struct record *record)
{
    const amount millionth = 100000000000000;
    size_t name = number_in(record->name);
    if (!CHECK(name < MOST_NAMES && text_equal(record->name, names[name])))
        return;
    struct answer *answer = (struct answer *)answers + name;
    CHECK(record->tally.count == answer->count);
    CHECK(record->tally.min == answer->min * millionth);
    CHECK(record->tally.max == answer->max * millionth);
    CHECK(record->tally.sum == answer->sum * millionth && !record->tally.sum_wraps);
    answer->count = 0;
}

/* Returns the number of runs. */
static size_t trial_check(struct trial *trial, const struct sheet *sheet)
{
    static struct answer answers[MOST_NAMES];
    memcpy(answers, sheet->answers, sizeof answers);
    slice_reader_finish(trial->reader);
    struct output_file *part = block_writer_finish_scratch(&trial->part);
    size_t count;
    struct block_section *runs = block_file_sections(part->temporary_path, &PART_FORMAT, &count);
    run_merge(runs, count, 2, part_path, strike_answer, answers);
    for (size_t i = 0; i < MOST_NAMES; i++)
        CHECK(!answers[i].count);
    free(runs);
    output_file_discard(part);
    return count;
}

static void random_files_give_their_answers_on_every_path(void)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\n", "\r"};
    size_t most_runs = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint64_t random = seed;
        struct sheet *sheet = sheet_create(";,\t"[seed % 3], line_ends[seed % 4]);
        uint32_t name_count = seed % 5 ? 1 + random_below(&random, 900) : MOST_NAMES;
        uint32_t odd_one_in = 2U << random_below(&random, 9);
        for (size_t row = 0; row < 12000; row++) {
            size_t name = random_below(&random, name_count);
            if (row && !random_below(&random, odd_one_in))
                add_row(sheet, name, FORMS[random_below(&random, LENGTH_OF(FORMS))]);
            else
                add_usual_row(sheet, name, draw_tenths(&random));
        }
        for (size_t path = 0; path < path_count; path++) {
            struct trial trial;
            trial_start(&trial, paths[path], seed % 2 ? 16 * AMPLE_BYTES : 0);
            trial_read(&trial, sheet, 20000 + random_below(&random, 200000));
            size_t runs = trial_check(&trial, sheet);
            most_runs = max_u64(most_runs, runs);
        }
        sheet_free(sheet);
    }
    CHECK(most_runs > 2);
}

/* Good rows up to exactly that length. The first takes up the slack, as spaces. */
static void fill_to(struct sheet *sheet, size_t length)
{
    size_t row_bytes = names[1].length + strlen(";1.5") + strlen(sheet->line_end);
    size_t rows = (length - sheet->length) / row_bytes;
    while ((length - sheet->length) % row_bytes)
        append(sheet, text_of(" "));
    add_usual_row(sheet, 1, 15);
    sheet->bytes = grow_array(sheet->bytes, &sheet->capacity, length, 1);
    for (; sheet->length < length; sheet->length++)
        sheet->bytes[sheet->length] = sheet->bytes[sheet->length - row_bytes];
    sheet->lines += rows - 1;
    sheet->answers[1].count += rows - 1;
    sheet->answers[1].sum += (int64_t)(rows - 1) * 1500000;
}

static void read_with_odd_row(struct trial *trials, struct sheet *sheet, size_t offset, size_t form)
{
    sheet->length = sheet->lines = sheet->bad_rows = sheet->first_bad_line = 0;
    fill_to(sheet, offset);
    add_row(sheet, 1, FORMS[form]);
    fill_to(sheet, max_u64(ONE_BATCH_BYTES, sheet->length + BATCH_MARGIN_BYTES));
    for (size_t path = 1; path < path_count; path++)
        trial_read(&trials[path], sheet, sheet->length);
}

/* The forms take turns, so that each meets each place in a vector. All of them meet the end of the
 * window at each of their bytes. */
static void an_odd_row_is_read_right_at_every_offset(void)
{
    _Static_assert(LENGTH_OF(FORMS) % 2 == 1, "must share no factor with the size of a vector");
    const size_t window_end = BATCH_MARGIN_BYTES + BATCH_WINDOW_BYTES;
    for (int crlf = 0; crlf < 2; crlf++) {
        struct sheet *sheet = sheet_create(';', crlf ? "\r\n" : "\n");
        struct trial trials[LENGTH_OF(paths)];
        for (size_t path = 1; path < path_count; path++) {
            part_path[strlen(part_path) - 1] = (char)('0' + path);
            trial_start(&trials[path], paths[path], AMPLE_BYTES);
        }
        for (size_t offset = 20; offset < ONE_BATCH_BYTES; offset++) {
            bool at_border = offset + 24 >= window_end && offset <= window_end + 16;
            for (size_t form = 0; form < LENGTH_OF(FORMS); form++)
                if (at_border || form == offset % LENGTH_OF(FORMS))
                    read_with_odd_row(trials, sheet, offset, form);
        }
        for (size_t path = 1; path < path_count; path++)
            trial_check(&trials[path], sheet);
        sheet_free(sheet);
    }
}

static void no_stray_byte_in_a_value_goes_unnoticed(void)
{
    static const char *const values[] = {"1.2", "-1.2", "31.2", "-31.2", "431.2"};
    struct sheet *sheet = sheet_create(';', "\n");
    add_usual_row(sheet, 1, 0);
    for (size_t i = 0; i < LENGTH_OF(values); i++) {
        for (size_t at = 0; values[i][at]; at++) {
            for (int byte = 0; byte < 256; byte++) {
                if ((byte && strchr("0123456789+-.,eE \t\r\n", byte)) ||
                    (byte == ';' && !values[i][at + 1]))
                    continue;
                add_usual_row(sheet, 1, byte);
                append(sheet, names[1]);
                append(sheet, text_of(";"));
                append(sheet, text_of(values[i]));
                sheet->bytes[sheet->length - strlen(values[i]) + at] = (char)byte;
                add_row(sheet, 1, (struct form){"$", BAD, 0});
            }
        }
    }
    fill_to(sheet, sheet->length + ONE_BATCH_BYTES);
    for (size_t path = 0; path < path_count; path++) {
        struct trial trial;
        trial_start(&trial, paths[path], AMPLE_BYTES);
        trial_read(&trial, sheet, sheet->length);
        trial_check(&trial, sheet);
    }
    sheet_free(sheet);
}

static void every_usual_value_stays_on_the_fast_path_with_any_line_end(void)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < LENGTH_OF(line_ends); i++) {
        struct sheet *sheet = sheet_create(';', line_ends[i]);
        for (int tenths = -9999; tenths <= 9999; tenths++)
            add_usual_row(sheet, (size_t)abs(tenths) % 3000, tenths);
        size_t usual_lines = sheet->lines;
        /* The last window's worth of a slice is always the general parser's. */
        fill_to(sheet, sheet->length + ONE_BATCH_BYTES);
        for (size_t path = 1; path < path_count; path++) {
            struct trial trial;
            trial_start(&trial, paths[path], 16 * AMPLE_BYTES);
            trial_read(&trial, sheet, sheet->length);
            CHECK(trial.reader->general_lines < sheet->lines - usual_lines + 10);
            trial_check(&trial, sheet);
        }
        sheet_free(sheet);
    }
}

static void quick_tallies_are_emptied_before_they_overflow(void)
{
    struct sheet *sheet = sheet_create(';', "\n");
    while (sheet->length < AMPLE_BYTES)
        add_usual_row(sheet, 1, 9999);
    uint64_t copies = (3ULL << (63 - COUNT_SHIFT)) / sheet->lines;
    struct trial trial;
    trial_start(&trial, paths[path_count - 1], AMPLE_BYTES);
    for (uint64_t copy = 0; copy < copies; copy++)
        trial_read(&trial, sheet, sheet->length);
    sheet->answers[1].count *= copies;
    sheet->answers[1].sum *= (int64_t)copies;
    trial_check(&trial, sheet);
    sheet_free(sheet);
}

/* Lines of few kinds of byte, so that quotes and separators meet the borders of the blocks. */
static void the_line_cutter_agrees_with_the_general_parser(void)
{
    static const char *const pieces[] = {"a",  "1",    "22", ";",      ";",      "\"x\";",
                                         "\"", "\"\"", " ",  "\"7\";", "\";\";", "bbbbbbbbbbbbb"};
    static struct row general, fast;
    line_cutter *cut_line = line_cutter_for(cpu_level());
    uint64_t random = 5, cut_lines = 0, good_rows = 0;
    for (size_t trial = 0; cut_line && trial < 100000; trial++) {
        char bytes[512] = {0}, *to = bytes;
        for (uint32_t count = random_below(&random, 30); count; count--)
            to = stpcpy(to, pieces[random_below(&random, LENGTH_OF(pieces))]);
        struct text line = {bytes, (size_t)(to - bytes)};
        to = stpcpy(to, trial % 2 ? "\n" : "\r\n");
        uint32_t columns =
            (uint32_t)max_u64(2, line_count_fields(line, ';').all - trial % 3 / 2) % 64;
        struct row_format format = {';', random_below(&random, columns), .least_columns = columns,
                                    .most_columns = columns};
        format.value_column =
            (format.name_column + 1 + random_below(&random, columns - 1)) % columns;
        struct cut_line cut;
        if (!cut_line(bytes, bytes + sizeof bytes, &format, &cut))
            continue;
        cut_lines++;
        enum fault fault = row_parse(line, &format, &general);
        CHECK(cut.next == to && text_equal(cut.line, line));
        CHECK(!fault == !row_parse_fields(cut.name, cut.value, &format, &fast));
        CHECK(fault ||
              (text_equal(general.name, fast.name) && general.value.floor == fast.value.floor));
        good_rows += !fault;
    }
    CHECK(!cut_line || (cut_lines > 5000 && good_rows > 500));
}

static bool prints_as(amount value, unsigned places, const char *expected)
{
    char text[AMOUNT_TEXT_BYTES + 1];
    *amount_print(text, value, places) = 0;
    return strcmp(text, expected) == 0;
}

/* 2^41 rows, half of each value. */
static bool mean_of_many_is(const char *first, const char *second, const char *expected)
{
    struct number a = {0}, b = {0};
    struct decimal_mark any = {0};
    CHECK(!number_parse(text_of(first), any, &a) && !number_parse(text_of(second), any, &b));
    struct tally total = tally_of(a.floor), other = tally_of(b.floor);
    for (int doubling = 0; doubling <= 40; doubling++) {
        tally_add(&total, &other);
        other = total;
    }
    return total.count == 1ULL << 41 && prints_as(tally_mean(&total), 1, expected);
}

static void sums_of_two_trillion_of_the_largest_values_are_exact(void)
{
    CHECK(mean_of_many_is("999999999999999999.8", "999999999999999999.9", "999999999999999999.9"));
    CHECK(
        mean_of_many_is("-999999999999999999.8", "-999999999999999999.9", "-999999999999999999.8"));
    CHECK(mean_of_many_is("999999999999999999.8", "999999999999999999.89999999999999999999",
                          "999999999999999999.8"));
}

int main(void)
{
    char directory[] = "/tmp/spillgram-test.XXXXXX";
    if (!mkdtemp(directory))
        fail_errno("cannot make %s", directory);
    snprintf(part_path, sizeof part_path, "%s/part-0", directory);
    path_count = 1;
    for (enum cpu_level level = CPU_PLAIN; level <= cpu_level(); level++)
        paths[path_count++] = batch_reader_for(level);
    if (path_count < LENGTH_OF(paths))
        printf("skip - %zu of the vector paths: this CPU lacks them\n",
               LENGTH_OF(paths) - path_count);
    invent_names();
    RUN(random_files_give_their_answers_on_every_path);
    RUN(an_odd_row_is_read_right_at_every_offset);
    RUN(no_stray_byte_in_a_value_goes_unnoticed);
    RUN(every_usual_value_stays_on_the_fast_path_with_any_line_end);
    RUN(quick_tallies_are_emptied_before_they_overflow);
    RUN(the_line_cutter_agrees_with_the_general_parser);
    RUN(sums_of_two_trillion_of_the_largest_values_are_exact);
    rmdir(directory);
    return check_status();
}
