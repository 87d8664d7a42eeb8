/* unbzip2 FILE...: prints what the decoder of dumps makes of each file. Exits 1 at a fault. */
#include "common/input/bzip2/decoder.h"
#include "common/mapped_file.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct bzip2_decoder *decoder = bzip2_decoder_create();
    struct buffer unpacked = {0};
    for (int index = 1; index < argc; index++) {
        struct mapped_file mapped = mapped_file_open(argv[index]);
        struct text file = {mapped.bytes, mapped.length};
        struct bzip2_block block = {.end = BZIP2_HEADER_BITS};
        for (enum bzip2_step step;
             (step = bzip2_next_block(file, block.end, &block)) != BZIP2_END;) {
            if (step == BZIP2_BROKEN || !bzip2_decode(decoder, file, &block, &unpacked))
                fail("%s is damaged", argv[index]);
            fwrite(unpacked.bytes, 1, unpacked.length, stdout);
        }
        mapped_file_close(&mapped);
    }
    return 0;
}
