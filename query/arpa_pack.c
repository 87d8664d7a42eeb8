#include "query/arpa_pack.h"

#include "common/backoff/import.h"
#include "common/pack/writer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SORT_MEMORY_BYTES = 512 << 20
};

static char *volatile scratch;

/* Only calls that a signal handler may make. */
static void remove_scratch(void)
{
    int directory = scratch ? open(scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (directory < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    // NOLINTNEXTLINE(bugprone-signal-handler): a bare system call, unlike readdir()
    for (ssize_t length; (length = getdents64(directory, entries, sizeof entries)) > 0;)
        for (char *at = entries; at < entries + length; at += ((struct dirent64 *)at)->d_reclen)
            unlinkat(directory, ((struct dirent64 *)at)->d_name, 0);
    close(directory);
    rmdir(scratch);
    scratch = NULL;
}

static void remove_scratch_and_end(int signal_number)
{
    remove_scratch();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static char *make_scratch(void)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    char *path = format_string("%s/spillgram.XXXXXX", parent);
    if (!mkdtemp(path))
        fail("cannot make a directory in %s: %s; set TMPDIR", parent, strerror(errno));
    scratch = path;
    atexit(remove_scratch);
    const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < LENGTH_OF(endings); i++)
        if (signal(endings[i], remove_scratch_and_end) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    return path;
}

struct buffer arpa_pack_build(const char *path, const struct text_settings *text, bool is_guessed)
{
    char rules[TEXT_SETTINGS_BYTES];
    char *directory = make_scratch(), *prefix = format_string("%s/model", directory);
    arpa_import(&(struct import_settings){.path = path,
                                          .tokenizer = spillgram_text_settings_format(text, rules),
                                          .prefix = prefix,
                                          .part_count = 1,
                                          .is_tokenizer_guessed = is_guessed,
                                          .memory_bytes = SORT_MEMORY_BYTES});

    struct description description = description_open(prefix);
    const struct pack_shape exact = {
        .layout = PACK_SMALL, .probability_bits = PACK_EXACT_BITS, .backoff_bits = PACK_EXACT_BITS};
    struct buffer pack =
        pack_in_memory(&description, &exact, (struct pack_resources){SORT_MEMORY_BYTES, prefix});
    description_close(&description);
    remove_scratch();
    free(prefix);
    free(directory);
    return pack;
}
