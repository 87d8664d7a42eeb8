#include "lib/text/addresses.h"

static bool is_one_of(int32_t code, const char *set)
{
    for (; *set; set++)
        if (code == *set)
            return true;
    return false;
}

static struct character past_underscores(struct character character, const char *end)
{
    while (character.code == '_')
        character = character_at(character.after, end);
    return character;
}

/* The last of the runs that are linked to this one, each by underscores and at most one of the
 * links. Two dots or two hyphens are a pause in the sentence, and link nothing. */
static struct run last_linked_run(struct run run, const char *links, const char *end)
{
    for (;;) {
        struct character next = past_underscores(run.next, end);
        if (is_one_of(next.code, links))
            next = past_underscores(character_at(next.after, end), end);
        if (!(next.traits & CHARACTER_STARTS_RUN))
            return run;
        run = run_from(next, end);
    }
}

static const char *name_end(const char *at, const char *links, const char *end)
{
    struct character first = past_underscores(character_at(at, end), end);
    if (!(first.traits & CHARACTER_STARTS_RUN))
        return NULL;
    return last_linked_run(run_from(first, end), links, end).end;
}

const char *address_tag_end(const char *at, const char *end)
{
    return name_end(at, ".", end);
}

const char *address_mail_end(const struct run *first, const char *end, const char **searched)
{
    struct run last = last_linked_run(*first, ".-+%", end);
    struct character next = past_underscores(last.next, end);
    *searched = last.end;
    return next.code == '@' ? name_end(next.after, ".-", end) : NULL;
}

/* Returns the end of the lower-case prefix, which may stand in either case, or NULL. */
static const char *past_prefix(const char *at, const char *prefix, const char *end)
{
    for (; *prefix; prefix++) {
        struct character character = character_at(at, end);
        bool is_capital = character.code >= 'A' && character.code <= 'Z';
        if (character.code + (is_capital ? 'a' - 'A' : 0) != *prefix)
            return NULL;
        at = character.after;
    }
    return at;
}

static bool may_stand_in_url(struct character character)
{
    if (character.traits & (CHARACTER_IN_RUN | CHARACTER_APOSTROPHE | CHARACTER_JOINER))
        return true;
    return character.code > ' ' && character.code < 0x7f && !is_one_of(character.code, "\"<>");
}

/* A bracket that the URL did not open ends it, and so does a comma in the host's name. */
static const char *url_end_from(const char *at, const char *end)
{
    const char *url_end = at;
    size_t open_brackets = 0;
    bool in_host = true;
    for (struct character next; may_stand_in_url(next = character_at(at, end)); at = next.after) {
        if (next.traits & CHARACTER_IN_RUN)
            url_end = next.after;
        else if (is_one_of(next.code, "/?#"))
            in_host = false;
        else if (is_one_of(next.code, "([{"))
            open_brackets++;
        else if (is_one_of(next.code, ")]}") ? open_brackets-- == 0
                                             : in_host && is_one_of(next.code, ",;!"))
            break;
    }
    return url_end;
}

const char *address_url_end(const char *start, const struct run *first, const char *end)
{
    const char *host = NULL;
    if (first->next.code == ':') {
        host = past_prefix(first->next.after, "//", end);
    } else if (first->next.code == '.') {
        host = past_prefix(start, "www.", end);
        if (host && !(character_at(host, end).traits & CHARACTER_STARTS_RUN))
            return NULL;
    }
    return host ? url_end_from(host, end) : NULL;
}
