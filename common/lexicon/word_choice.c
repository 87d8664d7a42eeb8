#include "common/lexicon/word_choice.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DIGIT_BITS = 16
};

/* The known and the listed words as one stream, in byte order. */
struct candidates {
    const struct word_choice *choice;
    const struct vocabulary *known;
    struct word_list listed;
    word_id known_taken;
    size_t listed_taken;
};

struct candidate {
    struct text word;
    word_id id; /* NO_WORD for one that is only listed */
    uint64_t count;
};

static bool stays_unlisted(const struct candidates *candidates, word_id id)
{
    const struct word_choice *choice = candidates->choice;
    const struct vocabulary *known = candidates->known;
    return !vocabulary_is_marker(known, id) &&
           (choice->min_count ? vocabulary_count(known, id) >= choice->min_count
                              : choice->lists.count == 0);
}

static bool next_candidate(struct candidates *candidates, struct candidate *next)
{
    const struct vocabulary *known = candidates->known;
    const struct word_list *listed = &candidates->listed;
    while (candidates->known_taken < known->size) {
        word_id id = candidates->known_taken + 1;
        struct text word = vocabulary_word(known, id);
        int order = candidates->listed_taken < listed->count
                        ? text_compare(word, listed->words[candidates->listed_taken])
                        : -1;
        if (order > 0)
            break;
        candidates->known_taken++;
        candidates->listed_taken += order == 0;
        if (order == 0 || stays_unlisted(candidates, id)) {
            *next = (struct candidate){word, id, vocabulary_count(known, id)};
            return true;
        }
    }
    if (candidates->listed_taken == listed->count)
        return false;
    *next = (struct candidate){listed->words[candidates->listed_taken++], NO_WORD, 0};
    return true;
}

/* All commoner words stay, and the first `ties` of this count. */
struct cutoff {
    uint64_t count, ties;
};

/* Finds the count of the last word that fits, a digit in each pass, so that nothing is sorted. */
static struct cutoff find_cutoff(const struct candidates *all, uint64_t size)
{
    struct cutoff cutoff = {0, size};
    for (unsigned shift = 64; shift > 0;) {
        shift -= DIGIT_BITS;
        uint32_t *tallies = allocate(1 << DIGIT_BITS, sizeof *tallies);
        struct candidates candidates = *all;
        for (struct candidate next; next_candidate(&candidates, &next);)
            if (next.count >> shift >> DIGIT_BITS == cutoff.count)
                tallies[next.count >> shift & ((1 << DIGIT_BITS) - 1)]++;
        size_t digit = (1 << DIGIT_BITS) - 1;
        for (; digit > 0 && tallies[digit] < cutoff.ties; digit--)
            cutoff.ties -= tallies[digit];
        cutoff.count = cutoff.count << DIGIT_BITS | digit;
        free(tallies);
    }
    return cutoff;
}

/* Adds the markers that come before `word`, or for NULL all that are left. */
static void add_markers(struct vocabulary_writer *writer, const struct vocabulary *known,
                        size_t *done, const struct text *word)
{
    static const char *const markers[] = {END_MARKER, START_MARKER, SKIP_MARKER, UNKNOWN_MARKER};
    for (; *done < LENGTH_OF(markers); ++*done) {
        struct text marker = text_of(markers[*done]);
        if (word && text_compare(marker, *word) > 0)
            return;
        word_id id = vocabulary_find(known, marker);
        if (id != NO_WORD || !text_equal(marker, text_of(SKIP_MARKER)))
            vocabulary_writer_add(writer, marker, marker, id ? vocabulary_count(known, id) : 0);
    }
}

void word_choice_write(const struct word_choice *choice, struct word_collector collector,
                       const struct vocabulary *known, const char *path)
{
    struct candidates candidates = {
        .choice = choice,
        .known = known,
        .listed = lexicon_read(collector, choice->lists, choice->affix_files)};
    struct cutoff cutoff =
        choice->size ? find_cutoff(&candidates, choice->size) : (struct cutoff){0, UINT64_MAX};
    struct vocabulary_writer writer = vocabulary_writer_create(path);
    size_t markers_done = 0;
    for (struct candidate next; next_candidate(&candidates, &next);) {
        if (next.count < cutoff.count || (next.count == cutoff.count && cutoff.ties == 0))
            continue;
        cutoff.ties -= next.count == cutoff.count;
        add_markers(&writer, known, &markers_done, &next.word);
        if (next.id == NO_WORD)
            vocabulary_writer_add(
                &writer, next.word,
                word_list_spelling(&candidates.listed, candidates.listed_taken - 1), 0);
        else
            vocabulary_writer_add(&writer, next.word, vocabulary_spelling(known, next.id),
                                  next.count);
    }
    if (writer.size == 0)
        fail("the vocabulary is empty: no word occurs %" PRIu64 " times; lower --min-word-count",
             max_u64(choice->min_count, 1));
    add_markers(&writer, known, &markers_done, NULL);
    vocabulary_writer_commit(&writer);
    word_list_free(&candidates.listed);
}
