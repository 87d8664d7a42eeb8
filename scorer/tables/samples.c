#include "scorer/tables/samples.h"

#include "common/task_report.h"

enum {
    SAMPLE_FOLLOWERS = 5,
};

static json_t *describe(const struct json_table_style *style, const struct table_entry *entry,
                        unsigned order)
{
    json_t *context = NULL, *followers = json_array();
    for (unsigned i = 0; i + 1 < order; i++) {
        struct text word = vocabulary_word(style->vocabulary, entry->words[i]);
        json_t *longer = json_pack("s++%", i ? json_string_value(context) : "", i ? " " : "",
                                   word.bytes, word.length);
        json_decref(context);
        context = longer;
    }
    for (const uint8_t *at = entry->followers;
         at < entry->followers_end && json_array_size(followers) < SAMPLE_FOLLOWERS;
         at += FRAGMENT_FOLLOWER_BYTES) {
        struct text word = json_table_follower_text(style, fragment_follower_at(at).word);
        json_array_append_new(followers, json_string_lossy(word.bytes, word.length));
    }
    return json_pack("{so sI so}", "context", context, "support", (json_int_t)entry->support,
                     "followers", followers);
}

static uint64_t support_at(const struct samples *samples, size_t place)
{
    return (uint64_t)json_integer_value(
        json_object_get(json_array_get(samples->list, place), "support"));
}

void samples_offer(struct samples *samples, const struct json_table_style *style,
                   const struct table_entry *entry, unsigned order)
{
    if (LIKELY(entry->support <= samples->support_to_beat))
        return;
    if (!samples->list)
        samples->list = json_array();
    size_t place = 0;
    while (support_at(samples, place) >= entry->support)
        place++;
    json_array_insert_new(samples->list, place, describe(style, entry, order));
    json_array_remove(samples->list, REPORT_SAMPLE_COUNT);
    samples->support_to_beat = support_at(samples, REPORT_SAMPLE_COUNT - 1);
}
