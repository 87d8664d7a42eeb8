/* Formats the follower tables. They run to hundreds of megabytes, so they are streamed by hand. */
#ifndef SCORER_TABLES_JSON_TABLE_H
#define SCORER_TABLES_JSON_TABLE_H

#include "common/model/vocabulary.h"
#include "scorer/tables/fragment.h"

struct json_table_style {
    const struct vocabulary *vocabulary;
    bool usual_case;
    uint64_t *needs_escapes; /* a bit set of words; NULL where none does */
    struct score_text {
        char bytes[15]; /* what follows a word: `",0.25],` */
        uint8_t length;
    } * scores;
    struct text_writer measure;
};

struct json_table_style json_table_style_create(const struct vocabulary *vocabulary,
                                                bool usual_case);
void json_table_style_free(struct json_table_style *style);

static inline struct text json_table_follower_text(const struct json_table_style *style,
                                                   word_id word)
{
    return style->usual_case ? vocabulary_spelling(style->vocabulary, word)
                             : vocabulary_word(style->vocabulary, word);
}

static inline void json_table_prefetch(const struct json_table_style *style,
                                       const struct table_entry *entry, unsigned context_length)
{
    vocabulary_prefetch_word(style->vocabulary, entry->words[context_length - 1]);
    for (const uint8_t *at = entry->followers; at < entry->followers_end;
         at += FRAGMENT_FOLLOWER_BYTES)
        vocabulary_prefetch_word(style->vocabulary, fragment_follower_at(at).word);
}

/* Each writes one member of the table's object, without the comma between members. */
void json_table_put_entry(struct text_writer *out, const struct json_table_style *style,
                          const struct table_entry *entry, unsigned order);
void json_table_put_support(struct text_writer *out, const struct json_table_style *style,
                            const struct table_entry *entry);

/* The bytes that the entry adds to its table, its comma included. */
uint64_t json_table_entry_bytes(struct json_table_style *style, const struct table_entry *entry,
                                unsigned order);
uint64_t json_table_support_bytes(struct json_table_style *style, const struct table_entry *entry);

#endif
