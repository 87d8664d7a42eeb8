#include "mapper/input/packing.h"

#include "common/fail.h"

static const struct {
    const char *name, *suffix;
    struct text signature;
} packings[] = {
    [PACKING_PLAIN] = {"plain", "", {"", 0}},
    [PACKING_GZIP] = {"gzip", ".gz", {"\x1f\x8b", 2}},
    [PACKING_BZIP2] = {"bzip2", ".bz2", {"BZh", 3}},
    [PACKING_XZ] = {"xz",
                    ".xz",
                    {"\xfd"
                     "7zXZ\0",
                     6}},
    [PACKING_ZSTD] = {"zstd", ".zst", {"\x28\xb5\x2f\xfd", 4}},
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
    size_t length = min_u64(head.length, PACKING_HEAD_BYTES) - 4;
    return memcmp(head.bytes + 4, "1AY&SY", length) == 0 ||
           memcmp(head.bytes + 4, "\x17\x72\x45\x38\x50\x90", length) == 0;
}

/* pzstd begins its files with one. */
static bool is_skippable_zstd_frame(struct text head)
{
    return head.length >= 4 && (load_u32(head.bytes) & ~0xfU) == 0x184d2a50;
}

enum packing packing_of(struct text head)
{
    for (enum packing packing = PACKING_GZIP; packing < LENGTH_OF(packings); packing++)
        if (has_at(head, 0, packings[packing].signature) &&
            (packing != PACKING_BZIP2 || continues_as_bzip2(head)))
            return packing;
    return is_skippable_zstd_frame(head) ? PACKING_ZSTD : PACKING_PLAIN;
}

const char *packing_name(enum packing packing)
{
    return packings[packing].name;
}

enum packing packing_named(const char *name)
{
    for (enum packing packing = 0; packing < LENGTH_OF(packings); packing++)
        if (strcmp(name, packings[packing].name) == 0)
            return packing;
    fail_usage("'%s' is not one of plain, gzip, bzip2, xz and zstd", name);
}

bool packing_is_cut_short(const char *name, uint64_t size_bytes)
{
    const char *suffix = strrchr(name, '.');
    for (enum packing packing = PACKING_GZIP; suffix && packing < LENGTH_OF(packings); packing++)
        if (strcmp(suffix, packings[packing].suffix) == 0)
            return size_bytes <= packings[packing].signature.length;
    return false;
}

void packing_refuse_archive(struct text head, const char *name)
{
    const size_t tar_offset = 257;
    bool is_tar = has_at(head, tar_offset, (struct text){"ustar", sizeof "ustar"}) ||
                  has_at(head, tar_offset, (struct text){"ustar  ", sizeof "ustar  "});
    if (is_tar || has_at(head, 0, text_of("PK\3\4")))
        fail("%s is a %s archive, not a text; extract it, and give its directory to --input", name,
             is_tar ? "tar" : "zip");
}
