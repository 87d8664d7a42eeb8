/* The same code with the instructions that count and find bits, which make it a quarter faster. */
#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC target("popcnt,bmi,bmi2")
#endif

#include "lib/query/trie_block.h"

void spillgram_trie_score_block_bmi2(const spillgram_model *model, struct word_block *block)
{
    trie_score_block(model, block);
}
