/* Stands in for libFuzzer: gives each file named to the target once. */
#include "common/mapped_file.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "replaying %s\n", argv[i]);
        struct mapped_file file = mapped_file_open(argv[i]);
        /* On the heap, the sanitizer sees a read past the end. */
        char *data = fuzz_padded_copy((const uint8_t *)file.bytes, file.length, 0);
        LLVMFuzzerTestOneInput((const uint8_t *)data, file.length);
        free(data);
        mapped_file_close(&file);
    }
    return 0;
}
