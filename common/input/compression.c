#include "common/input/compression.h"

#include "common/fail.h"

#include <strings.h>

static const struct {
    const char *name, *suffix;
    struct text signature;
} compressions[] = {
    [COMPRESSION_PLAIN] = {"plain", "", {"", 0}},
    [COMPRESSION_GZIP] = {"gzip", ".gz", {"\x1f\x8b", 2}},
    [COMPRESSION_BZIP2] = {"bzip2", ".bz2", {"BZh", 3}},
    [COMPRESSION_XZ] = {"xz",
                        ".xz",
                        {"\xfd"
                         "7zXZ\0",
                         6}},
    [COMPRESSION_ZSTD] = {"zstd", ".zst", {"\x28\xb5\x2f\xfd", 4}},
};

static bool has_at(struct text head, size_t offset, struct text signature)
{
    return head.length >= offset + signature.length &&
           memcmp(head.bytes + offset, signature.bytes, signature.length) == 0;
}

/* Text may start with "BZh" too. A real stream goes on with a level, then a block or its end. */
static bool continues_as_bzip2(struct text head)
{
    if (head.length < 4 || head.bytes[3] < '1' || head.bytes[3] > '9')
        return false;
    size_t length = min_u64(head.length, COMPRESSION_HEAD_BYTES) - 4;
    return memcmp(head.bytes + 4, "1AY&SY", length) == 0 ||
           memcmp(head.bytes + 4, "\x17\x72\x45\x38\x50\x90", length) == 0;
}

/* pzstd begins its files with one. */
static bool is_skippable_zstd_frame(struct text head)
{
    return head.length >= 4 && (load_u32(head.bytes) & ~0xfU) == 0x184d2a50;
}

enum compression compression_of(struct text head)
{
    for (enum compression compression = COMPRESSION_GZIP; compression < LENGTH_OF(compressions);
         compression++)
        if (has_at(head, 0, compressions[compression].signature) &&
            (compression != COMPRESSION_BZIP2 || continues_as_bzip2(head)))
            return compression;
    return is_skippable_zstd_frame(head) ? COMPRESSION_ZSTD : COMPRESSION_PLAIN;
}

const char *compression_name(enum compression compression)
{
    return compressions[compression].name;
}

enum compression compression_named(const char *name)
{
    for (enum compression compression = 0; compression < LENGTH_OF(compressions); compression++)
        if (strcmp(name, compressions[compression].name) == 0)
            return compression;
    fail_usage("'%s' is not one of plain, gzip, bzip2, xz and zstd", name);
}

static enum compression compression_by_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    for (enum compression compression = COMPRESSION_GZIP;
         suffix && compression < LENGTH_OF(compressions); compression++)
        if (strcasecmp(suffix, compressions[compression].suffix) == 0)
            return compression;
    return suffix && strcasecmp(suffix, ".zstd") == 0 ? COMPRESSION_ZSTD : COMPRESSION_PLAIN;
}

struct text compression_without_suffix(const char *name)
{
    return compression_by_suffix(name) == COMPRESSION_PLAIN
               ? text_of(name)
               : text_between(name, strrchr(name, '.'));
}

void compression_refuse_stub(const char *name, uint64_t size_bytes)
{
    enum compression named = compression_by_suffix(name);
    if (named != COMPRESSION_PLAIN && size_bytes <= compressions[named].signature.length)
        fail("%s is cut short: it is too small to be a compressed file; get it again", name);
}

void compression_refuse_archive(struct text head, const char *name)
{
    const size_t tar_offset = 257;
    bool is_tar = has_at(head, tar_offset, (struct text){"ustar", sizeof "ustar"}) ||
                  has_at(head, tar_offset, (struct text){"ustar  ", sizeof "ustar  "});
    if (is_tar || has_at(head, 0, text_of("PK\3\4")))
        fail("%s is a %s archive, not a text; extract it, and give its directory to --input", name,
             is_tar ? "tar" : "zip");
    if (has_at(head, 0, text_of("7z\xbc\xaf\x27\x1c")))
        fail("%s is a 7z archive; unpack it with '7z x FILE', or pipe '7z x -so FILE' into "
             "--input -",
             name);
}
