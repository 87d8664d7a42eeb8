/* The pieces of any text cover it in order, and part it only after whole line ends. The first two
 * bytes choose the settings; the text is given twice, as two files. */
#include "common/input/compression.h"
#include "mapper/split/split.h"
#include "tests/fuzz/fuzz.h"

static bool starts_a_line(struct text text, uint64_t offset, bool cut_at_cr)
{
    return offset == 0 || text.bytes[offset - 1] == '\n' ||
           (cut_at_cr && text.bytes[offset - 1] == '\r' && text.bytes[offset] != '\n');
}

static void check_pieces(const struct chunk_plan *plan, struct text text, bool cut_at_cr)
{
    uint64_t covered = 0;
    for (size_t i = 0; i < plan->piece_count; i++) {
        const struct piece *piece = &plan->pieces[i];
        assert(piece->text * text.length + piece->offset == covered);
        assert(piece->offset + piece->length <= text.length);
        assert(starts_a_line(text, piece->offset, cut_at_cr));
        covered += piece->length;
    }
    assert(covered == 2 * text.length);
    assert(plan->shards > 0 && plan->chunk_count > 0);
    assert(plan->chunk_ends[plan->chunk_count - 1] == plan->piece_count);
}

static void refuse_archive(void *text)
{
    compression_refuse_archive(*(struct text *)text, "text");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    const struct split_settings settings = {
        .chunk_bytes = data[0] + 1U, .workers = data[1] / 2U + 1, .cut_at_cr = data[1] % 2};
    struct text text = {(const char *)data + 2, size - 2};
    const char *path = fuzz_file(data + 2, text.length);
    const struct job_text file = {{path, path, 0, text.length}, text.length, 0};
    const struct job_texts texts = {(struct job_text[]){file, file}, 2, 2 * text.length};
    struct chunk_plan plan = split_texts(&texts, &settings);
    check_pieces(&plan, text, settings.cut_at_cr);
    chunk_plan_free(&plan);
    assert(compression_name(compression_of(text)));
    assert(fuzz_catch_exit(refuse_archive, &text) <= 1);
    return 0;
}
