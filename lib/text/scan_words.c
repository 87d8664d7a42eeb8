/* The rules of `words`, for text as people write it. */
#include "lib/text/addresses.h"
#include "lib/text/emoji.h"
#include "lib/text/stops.h"
#include "lib/text/unspaced.h"

static void skip_to(struct scanner *scanner, const char *end)
{
    scanner_note_invalid(scanner, utf8_count_invalid(text_between(scanner->cursor, end)));
    scanner_skip(scanner);
    scanner->cursor = end;
}

/* Spares nearly every hyphenated word the search for an e-mail address. */
static bool may_be_mail(const struct scanner *scanner, const char *until)
{
    if (scanner->cursor < scanner->no_mail_before)
        return false;
    return !is_field_separator(until[-1]) ||
           memchr(scanner->cursor, '@', (size_t)(until - scanner->cursor));
}

static const char *address_end(struct scanner *scanner, const struct run *first, const char *until)
{
    if (!address_may_go_on_with(first->next.code))
        return NULL;
    const char *end = spillgram_address_url_end(&scanner->source, scanner->cursor, first);
    if (!end && may_be_mail(scanner, until))
        end = spillgram_address_mail_end(&scanner->source, first, &scanner->no_mail_before);
    return end;
}

static bool is_elision(struct scanner *scanner, const char *end)
{
    struct list_key key = spillgram_list_key(&scanner->source, text_between(scanner->cursor, end));
    return list_key_is_in(&key, scanner->source.language->elisions);
}

static void note_stop_after(struct scanner *scanner, struct character first, const struct run *run)
{
    struct stopped_run *stopped = &scanner->stopped;
    bool is_linked = stopped->after_stop &&
                     character_at(&scanner->source, stopped->after_stop).after == first.after;
    *stopped =
        (struct stopped_run){text_between(scanner->cursor, run->end), run->traits,
                             is_linked ? stopped->dotted_start : scanner->cursor, run->next.after};
}

/* An apostrophe may stand between the cursor and `first`. */
static void take_run(struct scanner *scanner, struct character first, const char *until)
{
    struct text_source *source = &scanner->source;
    struct run run = run_from(source, first);
    const char *end = address_end(scanner, &run, until);
    if (end) {
        skip_to(scanner, end);
        return;
    }
    if (run.next.traits & CHARACTER_STOP) {
        note_stop_after(scanner, first, &run);
    } else if (run.next.traits & CHARACTER_APOSTROPHE && source->language->elisions &&
               is_elision(scanner, run.next.after)) {
        run.end = run.next.after;
        run.traits |= CHARACTER_FOLDS;
    }
    struct text raw = text_between(scanner->cursor, run.end);
    bool unsegmented = run.traits & CHARACTER_UNSPACED && spillgram_looks_unsegmented(source, raw);
    scanner->findings.unsegmented_runs += unsegmented;
    if (run.traits & CHARACTER_INVALID)
        scanner_note_invalid(scanner, utf8_count_invalid(raw));
    if (run.traits & (CHARACTER_DIGIT | CHARACTER_INVALID)) {
        scanner_skip(scanner);
    } else {
        scanner_put_word(scanner, raw,
                         (run.traits & CHARACTER_FOLDS ? WORD_FOLDS : 0) |
                             (first.traits & CHARACTER_CAPITAL ? WORD_CAPITAL : 0) |
                             (unsegmented ? WORD_NEEDS_RULES : 0));
        if (run.reaches_text_end)
            scanner->unfinished = raw.bytes;
    }
    scanner->cursor = run.end;
}

/* As in "'t" and "'s-Hertogenbosch", but not where it opens a quotation, as in "the letter 't'". */
static void take_apostrophe(struct scanner *scanner, struct character apostrophe, const char *until)
{
    struct character first = character_at(&scanner->source, apostrophe.after), next = first;
    const char *end = apostrophe.after;
    for (; next.traits & CHARACTER_IN_RUN; next = character_at(&scanner->source, end))
        end = next.after;
    first.traits = (first.traits | CHARACTER_FOLDS) & ~(unsigned)CHARACTER_CAPITAL;
    if (!(next.traits & CHARACTER_APOSTROPHE) && is_elision(scanner, end))
        take_run(scanner, first, until);
    else
        scanner->cursor = apostrophe.after;
}

static void take_line_end(struct scanner *scanner, struct character line_end)
{
    bool before_lf = line_end.after < scanner->source.end && *line_end.after == '\n';
    scanner->findings.line_ends += !(line_end.code == '\r' && before_lf);
    scanner_end_sentence(scanner);
    scanner->cursor = line_end.after;
}

static void take_sign(struct scanner *scanner, struct character sign)
{
    const char *end = spillgram_address_tag_end(&scanner->source, sign.after);
    if (end)
        skip_to(scanner, end);
    else
        scanner->cursor = sign.after;
}

/* Takes the marker at the cursor, or else only its "<". */
static void take_marker(struct scanner *scanner)
{
    for (uint32_t marker = TOKEN_START; marker < TOKEN_FIRST_SPELLING; marker++) {
        const char *end = spillgram_past_prefix(&scanner->source, scanner->cursor,
                                                token_marker_text(marker).bytes);
        if (!end)
            continue;
        if (marker == TOKEN_UNKNOWN) {
            scanner_put(scanner, marker);
            scanner_note_word(scanner, false);
        } else if (marker == TOKEN_SKIP) {
            scanner_skip(scanner);
        } else {
            scanner_end_sentence(scanner);
        }
        scanner->cursor = end;
        return;
    }
    scanner->cursor++;
}

static bool take_emoji(struct scanner *scanner)
{
    const char *end = spillgram_emoji_end(scanner->cursor, scanner->source.end);
    if (end) {
        scanner_put_word(scanner, text_between(scanner->cursor, end), 0);
        scanner->cursor = end;
    }
    return end;
}

void spillgram_scan_words(struct scanner *scanner, const char *until)
{
    struct text_source *source = &scanner->source;
    while (scanner->cursor < until) {
        if (UNLIKELY(source->finds_emoji) && take_emoji(scanner))
            continue;
        /* Not character_at(): after a soft hyphen, that would begin an item beyond `until`. */
        struct character next = {.after = scanner->cursor};
        next.code = utf8_next(&next.after, source->end);
        next.traits = character_traits(source, next.code);
        if (next.traits & CHARACTER_STARTS_RUN) {
            take_run(scanner, next, until);
        } else if (next.traits & CHARACTER_LINE_END) {
            take_line_end(scanner, next);
        } else if (next.traits & CHARACTER_SPACE) {
            scanner->field_has_skip = false;
            scanner->cursor = next.after;
        } else if (next.traits & CHARACTER_STOP) {
            spillgram_take_stops(scanner, next);
        } else if (next.traits & CHARACTER_UNSPACED) {
            spillgram_take_unspaced(scanner);
        } else if (next.traits & CHARACTER_APOSTROPHE && source->language->elisions) {
            take_apostrophe(scanner, next, until);
        } else if (next.code == '@' || next.code == '#') {
            take_sign(scanner, next);
        } else if (next.code == '<' && source->corrected) {
            take_marker(scanner);
        } else {
            scanner->cursor = next.after;
        }
    }
}
