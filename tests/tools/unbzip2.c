/* unbzip2 FILE...: prints what each compressed file holds. Exits 1 at a fault. */
#include "common/input/reader.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    for (int index = 1; index < argc; index++) {
        struct input_reader *reader =
            input_open(argv[index], &(struct input_settings){.format = "text"});
        for (struct text bytes; (bytes = input_next_bytes(reader)).length > 0;)
            fwrite(bytes.bytes, 1, bytes.length, stdout);
        input_close(reader);
    }
    return 0;
}
