/* The rules of `words`, for text as people write it. */
#include "lib/text/addresses.h"
#include "lib/text/fields.h"
#include "lib/text/scanner.h"

static void skip_to(struct scanner *scanner, const char *end)
{
    scanner_note_invalid(scanner, utf8_count_invalid(text_between(scanner->cursor, end)));
    scanner->owes_skip = true;
    scanner->cursor = end;
}

/* NULL if the run is too long for a word. */
static const struct spelling_slot *learn_word(struct spellings *table, struct text raw,
                                              bool unsegmented)
{
    struct folded folded;
    if (!fold_word(raw, &folded))
        return NULL;
    if (raw.length > RUN_MAX_BYTES) { /* it is mostly soft hyphens */
        raw = folded.spelling;
        const struct spelling_slot *slot = spellings_find(table, raw);
        if (slot)
            return slot;
    }
    return spellings_add(table, &(struct spelling){raw, folded.spelling, folded.word, unsegmented});
}

static bool put_word(struct scanner *scanner, struct text raw, bool unsegmented)
{
    const struct spelling_slot *slot = spellings_find(&scanner->table, raw);
    if (!slot)
        slot = learn_word(&scanner->table, raw, unsegmented);
    if (slot)
        scanner_put(scanner, spellings_slot_token(slot));
    return slot;
}

/* Spares nearly every hyphenated word the search for an e-mail address. */
static bool may_be_mail(const struct scanner *scanner, const char *until)
{
    if (scanner->cursor < scanner->no_mail_before)
        return false;
    return !fields_is_separator(until[-1]) ||
           memchr(scanner->cursor, '@', (size_t)(until - scanner->cursor));
}

static const char *address_end(struct scanner *scanner, const struct run *first, const char *until)
{
    if (!address_may_go_on_with(first->next.code))
        return NULL;
    const char *end = address_url_end(scanner->cursor, first, scanner->end);
    if (!end && may_be_mail(scanner, until))
        end = address_mail_end(first, scanner->end, &scanner->no_mail_before);
    return end;
}

static void take_run(struct scanner *scanner, struct character first, const char *until)
{
    struct run run = run_from(first, scanner->end);
    const char *end = address_end(scanner, &run, until);
    if (end) {
        skip_to(scanner, end);
        return;
    }
    struct text raw = text_between(scanner->cursor, run.end);
    bool unsegmented = run.traits & CHARACTER_UNSEGMENTED;
    scanner->findings.unsegmented_runs += unsegmented;
    if (run.traits & CHARACTER_INVALID)
        scanner_note_invalid(scanner, utf8_count_invalid(raw));
    if (run.traits & (CHARACTER_DIGIT | CHARACTER_INVALID) || !put_word(scanner, raw, unsegmented))
        scanner->owes_skip = true;
    scanner->cursor = run.end;
}

static void take_stops(struct scanner *scanner, struct character next)
{
    unsigned traits = 0;
    do {
        traits |= next.traits;
        scanner->cursor = next.after;
        next = character_at(next.after, scanner->end);
    } while (next.traits & (CHARACTER_STOP | CHARACTER_CLOSER));
    if (next.traits & CHARACTER_SPACE || traits & CHARACTER_WIDE_STOP)
        scanner_end_sentence(scanner);
}

static void take_line_end(struct scanner *scanner, struct character line_end)
{
    bool before_lf = line_end.after < scanner->end && *line_end.after == '\n';
    scanner->findings.line_ends += !(line_end.code == '\r' && before_lf);
    scanner_end_sentence(scanner);
    scanner->cursor = line_end.after;
}

static void take_sign(struct scanner *scanner, struct character sign)
{
    const char *end = address_tag_end(sign.after, scanner->end);
    if (end)
        skip_to(scanner, end);
    else
        scanner->cursor = sign.after;
}

void scan_words(struct scanner *scanner, const char *until)
{
    while (scanner->cursor < until) {
        /* Not character_at(): after a soft hyphen, that would begin an item beyond `until`. */
        struct character next = {.after = scanner->cursor};
        next.code = utf8_next(&next.after, scanner->end);
        next.traits = character_traits(next.code);
        if (next.traits & CHARACTER_STARTS_RUN)
            take_run(scanner, next, until);
        else if (next.traits & CHARACTER_LINE_END)
            take_line_end(scanner, next);
        else if (next.traits & CHARACTER_STOP)
            take_stops(scanner, next);
        else if (next.code == '@' || next.code == '#')
            take_sign(scanner, next);
        else
            scanner->cursor = next.after;
    }
}
