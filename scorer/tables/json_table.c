#include "scorer/tables/json_table.h"

#include "common/bit_set.h"
#include "common/json_escape.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* Room for the punctuation and the number after a word, and for copies that overshoot. */
    SLACK_BYTES = 64,
};

#define PUT_LITERAL(to, literal) ((char *)mempcpy(to, literal, sizeof(literal) - 1))

/* Only the whitespace tokenizer lets such bytes into words, and there a word is its spelling. */
static uint64_t *find_words_to_escape(const struct vocabulary *vocabulary)
{
    uint64_t *found = NULL;
    for (word_id id = 1; id <= vocabulary->size; id++) {
        struct text word = vocabulary_word(vocabulary, id);
        for (size_t i = 0; i < word.length; i++) {
            if (!json_needs_escape(word.bytes[i]))
                continue;
            found = found ? found : bit_set_create(vocabulary->size);
            bit_set_add(found, id);
        }
    }
    return found;
}

static struct score_text format_score(unsigned score)
{
    struct score_text text = {0};
    char *to = PUT_LITERAL(text.bytes, "\",");
    *to++ = (char)('0' + score / SCORE_SCALE);
    *to++ = '.';
    score %= SCORE_SCALE;
    do {
        score *= 10;
        *to++ = (char)('0' + score / SCORE_SCALE);
        score %= SCORE_SCALE;
    } while (score);
    text.length = (uint8_t)(PUT_LITERAL(to, "],") - text.bytes);
    return text;
}

struct json_table_style json_table_style_create(const struct vocabulary *vocabulary,
                                                bool usual_case)
{
    struct json_table_style style = {vocabulary, usual_case, find_words_to_escape(vocabulary),
                                     allocate(SCORE_SCALE + 1, sizeof *style.scores),
                                     text_writer_create_draining(NULL, NULL, NULL)};
    for (unsigned score = 0; score <= SCORE_SCALE; score++)
        style.scores[score] = format_score(score);
    return style;
}

void json_table_style_free(struct json_table_style *style)
{
    free(style->needs_escapes);
    free(style->scores);
    text_writer_commit(&style->measure);
}

/* Writes `opening` and the word. Returns their end, after which SLACK_BYTES / 2 may be written. */
ALWAYS_INLINE char *put_word(struct text_writer *out, const struct json_table_style *style,
                             const char *opening, word_id id, struct text word)
{
    char *to = text_writer_reserve(out, JSON_MOST_BYTES_PER_BYTE * word.length + SLACK_BYTES);
    to = mempcpy(to, opening, strlen(opening));
    if (UNLIKELY(style->needs_escapes) && bit_set_has(style->needs_escapes, id))
        return put_json_escaped(to, word);
    return put_padded_text(to, word);
}

static void put_key(struct text_writer *out, const struct json_table_style *style,
                    const word_id *words, unsigned length)
{
    out->cursor =
        put_word(out, style, "\"", words[0], vocabulary_word(style->vocabulary, words[0]));
    for (unsigned i = 1; i < length; i++)
        out->cursor =
            put_word(out, style, " ", words[i], vocabulary_word(style->vocabulary, words[i]));
    out->cursor = PUT_LITERAL(out->cursor, "\":");
}

void json_table_put_entry(struct text_writer *out, const struct json_table_style *style,
                          const struct table_entry *entry, unsigned order)
{
    put_key(out, style, entry->words, order - 1);
    out->cursor =
        order == 2 ? PUT_LITERAL(out->cursor, "[") : PUT_LITERAL(out->cursor, "{\"followers\":[");
    for (const uint8_t *at = entry->followers; at < entry->followers_end;
         at += FRAGMENT_FOLLOWER_BYTES) {
        struct scored_word follower = fragment_follower_at(at);
        struct text word = json_table_follower_text(style, follower.word);
        const struct score_text *score = &style->scores[follower.score];
        char *to = put_word(out, style, "[\"", follower.word, word);
        memcpy(to, score, sizeof *score);
        out->cursor = to + score->length;
    }
    out->cursor[-1] = ']'; /* in place of the last comma */
    if (order > 2) {
        char *to = PUT_LITERAL(text_writer_reserve(out, SLACK_BYTES), ",\"support\":");
        out->cursor = PUT_LITERAL(put_decimal(to, entry->support), "}");
    }
}

void json_table_put_support(struct text_writer *out, const struct json_table_style *style,
                            const struct table_entry *entry)
{
    put_key(out, style, entry->words, 1);
    out->cursor = put_decimal(out->cursor, entry->support);
}

uint64_t json_table_entry_bytes(struct json_table_style *style, const struct table_entry *entry,
                                unsigned order)
{
    uint64_t start = text_writer_position(&style->measure);
    json_table_put_entry(&style->measure, style, entry, order);
    return text_writer_position(&style->measure) - start + 1;
}

uint64_t json_table_support_bytes(struct json_table_style *style, const struct table_entry *entry)
{
    uint64_t start = text_writer_position(&style->measure);
    json_table_put_support(&style->measure, style, entry);
    return text_writer_position(&style->measure) - start + 1;
}
