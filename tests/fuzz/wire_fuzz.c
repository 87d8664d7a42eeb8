/* Whatever comes over a connection is a request, a reply or a fault, and writes only where it may.
 * Each input is tried as it is, and again as a list of frames with true checksums: for each a kind,
 * two numbers and a length, of one byte each, then the text. */
#include "common/files.h"
#include "common/memory.h"
#include "runner/remote/login.h"
#include "runner/remote/reply.h"
#include "runner/remote/request.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FRAME_HEAD_BYTES = 4
};

static int frames_of(const uint8_t *data, size_t size)
{
    struct wire wire = {.out = memory_file_create()};
    for (size_t at = 0, length; at + FRAME_HEAD_BYTES <= size; at += FRAME_HEAD_BYTES + length) {
        length = min_u64(data[at + 3], size - at - FRAME_HEAD_BYTES);
        wire_send(&wire, (struct frame){data[at],
                                        {data[at + 1], data[at + 2]},
                                        {(const char *)data + at + FRAME_HEAD_BYTES, length}});
    }
    return wire.out;
}

static void read_greeting(void *wire)
{
    const char *version = wire_await_greeting(wire);
    char *shown = last_words_of(version ? version : "");
    assert(!strpbrk(shown, "\n\r\033"));
    free(shown);
}

static void read_reply(void *argument)
{
    struct wire *wire = argument;
    const char *paths[] = {"first", "second"};
    struct program_result result = reply_receive(wire, (struct string_list){paths, 2, 2});
    assert((access("second", F_OK) == 0) == (!wire->fault && result.status == 0));
    program_result_free(&result);
}

static void read_request(void *argument)
{
    struct wire *wire = argument;
    struct request request = request_receive(wire);
    assert(wire->fault || request.command.bytes[request.command.length - 1] == '\0');
    free(request.outputs.bytes);
}

static void try_reader(void (*reader)(void *wire), int fd)
{
    const char *base = getenv("TMPDIR");
    char *session = format_string("%s/spillgram-fuzz.XXXXXX", base ? base : "/tmp");
    int home = open(".", O_RDONLY | O_DIRECTORY);
    bool entered =
        mkdtemp(session) && chdir(session) == 0 && mkdir("task", 0700) == 0 && chdir("task") == 0;
    assert(entered);
    struct wire wire = {.in = fd, .out = memory_file_create()};
    lseek(fd, 0, SEEK_SET);
    int status = fuzz_catch_exit(reader, &wire);
    /* A request may name a file twice, once as a directory. */
    assert(status == 0 || reader == read_request);
    assert(access("../escaped", F_OK) != 0);
    free(wire.buffer);
    close(wire.out);
    bool returned = fchdir(home) == 0;
    assert(returned);
    close(home);
    remove_tree(session);
    free(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    setenv("SPILLGRAM_DISPOSABLE", "1", true);
    int raw = open(fuzz_file(data, size), O_RDONLY), framed = frames_of(data, size);
    try_reader(read_greeting, raw);
    try_reader(read_reply, raw);
    try_reader(read_reply, framed);
    try_reader(read_request, framed);
    close(framed);
    close(raw);
    return 0;
}
