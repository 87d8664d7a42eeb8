#include "lib/text/addresses.h"

static bool is_one_of(int32_t code, const char *set)
{
    for (; *set; set++)
        if (code == *set)
            return true;
    return false;
}

static struct character past_underscores(struct text_source *source, struct character character)
{
    while (character.code == '_')
        character = character_at(source, character.after);
    return character;
}

/* The last of the runs that are linked to this one, each by underscores and at most one of the
 * links. Two dots or two hyphens are a pause in the sentence, and link nothing. */
static struct run last_linked_run(struct text_source *source, struct run run, const char *links)
{
    for (;;) {
        struct character next = past_underscores(source, run.next);
        if (is_one_of(next.code, links))
            next = past_underscores(source, character_at(source, next.after));
        if (!(next.traits & CHARACTER_STARTS_RUN))
            return run;
        run = run_from(source, next);
    }
}

static const char *name_end(struct text_source *source, const char *at, const char *links)
{
    struct character first = past_underscores(source, character_at(source, at));
    if (!(first.traits & CHARACTER_STARTS_RUN))
        return NULL;
    return last_linked_run(source, run_from(source, first), links).end;
}

const char *spillgram_address_tag_end(struct text_source *source, const char *at)
{
    return name_end(source, at, ".");
}

const char *spillgram_address_mail_end(struct text_source *source, const struct run *first,
                                       const char **searched)
{
    struct run last = last_linked_run(source, *first, ".-+%");
    struct character next = past_underscores(source, last.next);
    *searched = last.end;
    return next.code == '@' ? name_end(source, next.after, ".-") : NULL;
}

const char *spillgram_past_prefix(struct text_source *source, const char *at, const char *prefix)
{
    for (; *prefix; prefix++) {
        struct character character = character_at(source, at);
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
static const char *url_end_from(struct text_source *source, const char *at)
{
    const char *url_end = at;
    size_t open_brackets = 0;
    bool in_host = true;
    for (struct character next; may_stand_in_url(next = character_at(source, at));
         at = next.after) {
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

const char *spillgram_address_url_end(struct text_source *source, const char *start,
                                      const struct run *first)
{
    const char *host = NULL;
    if (first->next.code == ':') {
        host = spillgram_past_prefix(source, first->next.after, "//");
    } else if (first->next.code == '.') {
        host = spillgram_past_prefix(source, start, "www.");
        if (host && !(character_at(source, host).traits & CHARACTER_STARTS_RUN))
            return NULL;
    }
    return host ? url_end_from(source, host) : NULL;
}
