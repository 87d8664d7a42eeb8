#include "query/mnemonic/best_phrases.h"

#include "common/memory.h"
#include "lib/base/heap.h"

#include <stdlib.h>

/* A path from the start, as its last edge and the path before that. */
struct path {
    const struct path *before;
    const struct lattice_node *node;
    size_t edge;
    size_t length;
    path_score score_before; /* up to `node` */
    path_score outlook;      /* of the path's best completion */
    struct path *older;      /* links all paths, to free them */
};

struct best_phrases {
    struct path *newest;
    const struct path **queue;
    size_t queue_count, queue_capacity;
    char *text;
    size_t text_capacity;
};

static struct text text_of_edge(const struct lattice_node *node, size_t edge)
{
    return node->pieces->pieces[edge].text;
}

/* Between two edges of one node, the first word decides the byte order of the phrases. */
static bool edge_is_better(const struct lattice_node *node, size_t a, size_t b)
{
    path_score first = lattice_best_through(&node->edges[a]);
    path_score second = lattice_best_through(&node->edges[b]);
    return first != second ? first > second
                           : text_compare(text_of_edge(node, a), text_of_edge(node, b)) < 0;
}

/* No queued path is the start of another, so two of them part at some node. */
static bool path_is_better(const void *a, const void *b)
{
    const struct path *first = *(const struct path *const *)a;
    const struct path *second = *(const struct path *const *)b;
    if (first->outlook != second->outlook)
        return first->outlook > second->outlook;
    while (first->before != second->before) {
        if (first->length >= second->length)
            first = first->before;
        else
            second = second->before;
    }
    return text_compare(text_of_edge(first->node, first->edge),
                        text_of_edge(second->node, second->edge)) < 0;
}

static const struct heap_order BEST_FIRST = {sizeof(const struct path *), path_is_better};

/* Queues `path` with the best of its node's edges, or with the next best after `rival`'s. */
static void enqueue(struct best_phrases *search, struct path path, const struct path *rival)
{
    const struct lattice_node *node = path.node;
    bool found = false;
    for (size_t edge = 0; edge < node->pieces->count; edge++) {
        if (lattice_best_through(&node->edges[edge]) == NO_PATH ||
            (rival && !edge_is_better(node, rival->edge, edge)))
            continue;
        if (!found || edge_is_better(node, edge, path.edge))
            path.edge = edge;
        found = true;
    }
    if (!found)
        return;
    path.outlook = path.score_before + lattice_best_through(&node->edges[path.edge]);
    path.older = search->newest;
    search->newest = allocate(1, sizeof path);
    *search->newest = path;
    search->queue = grow_array(search->queue, &search->queue_capacity, search->queue_count + 1,
                               BEST_FIRST.item_bytes);
    search->queue[search->queue_count++] = search->newest;
    heap_raise_last(search->queue, search->queue_count, BEST_FIRST);
}

/* The words of a path, with a space between each two. */
static struct text spell(struct best_phrases *search, const struct path *last)
{
    size_t length = 0;
    for (const struct path *path = last; path; path = path->before)
        length += text_of_edge(path->node, path->edge).length + 1;
    search->text = grow_array(search->text, &search->text_capacity, length, 1);
    char *start = search->text + length;
    for (const struct path *path = last; path; path = path->before) {
        struct text word = text_of_edge(path->node, path->edge);
        *--start = ' ';
        start -= word.length;
        memcpy(start, word.bytes, word.length);
    }
    return (struct text){start, length - 1};
}

struct best_phrases *best_phrases_open(const struct lattice *lattice)
{
    struct best_phrases *search = allocate(1, sizeof *search);
    enqueue(search, (struct path){.node = lattice->start}, NULL);
    return search;
}

bool best_phrases_next(struct best_phrases *search, struct scored_phrase *phrase)
{
    while (search->queue_count > 0) {
        const struct path *path = search->queue[0];
        const struct lattice_edge *edge = &path->node->edges[path->edge];
        heap_pop(search->queue, search->queue_count--, BEST_FIRST);
        enqueue(search, *path, path);
        if (!edge->target) {
            *phrase = (struct scored_phrase){spell(search, path->before),
                                             (double)path->outlook * PATH_SCORE_UNIT};
            return true;
        }
        enqueue(search,
                (struct path){.before = path,
                              .node = edge->target,
                              .length = path->length + 1,
                              .score_before = path->score_before + edge->score},
                NULL);
    }
    return false;
}

void best_phrases_close(struct best_phrases *search)
{
    while (search->newest) {
        struct path *path = search->newest;
        search->newest = path->older;
        free(path);
    }
    free(search->queue);
    free(search->text);
    free(search);
}
