/* In whatever steps a dump is fed, the reader gives the same pages and accepts the same dumps. */
#include "common/buffer.h"
#include "jobs/wiki/dump_reader.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void collect(void *articles, const struct dump_page *page)
{
    if (page->stamp.is_article)
        buffer_put(articles, (struct text){page->wikitext.bytes, page->wikitext.length + 1});
}

static struct dump_outcome read_dump(struct text xml, size_t step, struct buffer *articles)
{
    struct dump_reader *reader = dump_reader_create(collect, articles);
    for (size_t at = 0; at < xml.length; at += step)
        dump_reader_feed(reader, (struct text){xml.bytes + at, min_u64(step, xml.length - at)});
    dump_reader_finish(reader);
    struct dump_outcome outcome = dump_reader_outcome(reader);
    buffer_put(articles, outcome.last_title);
    dump_reader_free(reader);
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text xml = {(const char *)data, size};
    struct buffer expected = {0};
    struct dump_outcome in_small_steps = read_dump(xml, 3, &expected);
    const size_t steps[] = {29, size};
    for (size_t i = 0; i < LENGTH_OF(steps); i++) {
        struct buffer articles = {0};
        struct dump_outcome outcome = read_dump(xml, steps[i], &articles);
        assert(text_equal(buffer_text(&articles), buffer_text(&expected)));
        assert(outcome.pages == in_small_steps.pages && !outcome.fault == !in_small_steps.fault);
        free(articles.bytes);
    }
    free(expected.bytes);
    return 0;
}
