#include "native.h"

#include <math.h>

static void deallocate(PyObject *object)
{
    struct model_object *self = (struct model_object *)object;
    spillgram_session_free(self->session);
    spillgram_close(self->model);
    Py_XDECREF(self->bytes);
    free_object(object);
}

/* Takes a path, and perhaps the bytes to open in its place. Only an open model has a session. */
static PyObject *open_model(PyObject *object, PyObject *arguments)
{
    static uint64_t opened;
    struct model_object *self = (struct model_object *)object;
    const char *path;
    PyObject *content = NULL;
    if (!PyArg_ParseTuple(arguments, "y|S", &path, &content))
        return NULL;
    if (self->model)
        return PyErr_Format(PyExc_ValueError, "the model is open already");
    spillgram_status status =
        content ? spillgram_open_memory(PyBytes_AsString(content), (size_t)PyBytes_Size(content),
                                        &self->model)
                : spillgram_open(path, &self->model);
    if (status == SPILLGRAM_CANNOT_READ)
        return PyErr_SetFromErrnoWithFilename(PyExc_OSError, path);
    if (!status)
        status = spillgram_session_create(self->model, &self->session);
    if (status)
        return raise_status(status);
    self->bytes = Py_XNewRef(content);
    self->serial = ++opened;
    Py_RETURN_NONE;
}

static struct model_object *opened_model(PyObject *object)
{
    struct model_object *self = (struct model_object *)object;
    return self->session ? self : (void *)PyErr_Format(PyExc_ValueError, "the model is not open");
}

static bool score_text(PyObject *object, PyObject *arguments, PyObject *keywords,
                       spillgram_score *score, const spillgram_token **tokens)
{
    static char *names[] = {"sentence", "bos", "eos", NULL};
    struct model_object *self = opened_model(object);
    struct text_argument text;
    int bos = 1, eos = 1;
    if (!self || !PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|pp", names, take_text, &text,
                                              &bos, &eos))
        return false;
    uint32_t flags =
        SPILLGRAM_SKIP_AS_UNKNOWN | (bos ? 0U : SPILLGRAM_NO_START) | (eos ? 0U : SPILLGRAM_NO_END);
    spillgram_status status =
        spillgram_score_text(self->session, text.bytes, text.length, flags, score, tokens);
    return !status || raise_status(status);
}

static PyObject *score(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    spillgram_score result;
    return score_text(self, arguments, keywords, &result, NULL) ? PyFloat_FromDouble(result.log10)
                                                                : NULL;
}

static PyObject *perplexity(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    spillgram_score result;
    if (!score_text(self, arguments, keywords, &result, NULL))
        return NULL;
    return PyFloat_FromDouble(result.tokens ? pow(10, -result.log10 / (double)result.tokens) : 1);
}

static PyObject *token_item(const void *tokens, size_t index)
{
    const spillgram_token *token = (const spillgram_token *)tokens + index;
    return Py_BuildValue("fIO", (double)token->log10, token->ngram_length,
                         token->is_unknown ? Py_True : Py_False);
}

static PyObject *full_scores(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    spillgram_score result;
    const spillgram_token *tokens;
    if (!score_text(self, arguments, keywords, &result, &tokens))
        return NULL;
    PyObject *list = list_answer(tokens, result.tokens, token_item);
    PyObject *iterator = list ? PyObject_GetIter(list) : NULL;
    Py_XDECREF(list);
    return iterator;
}

static PyObject *predict(PyObject *object, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"text", "top", NULL};
    struct model_object *self = opened_model(object);
    struct text_argument text;
    Py_ssize_t top = 3;
    if (!self ||
        !PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|n", names, take_text, &text, &top))
        return NULL;
    const spillgram_suggestion *suggestions;
    size_t count;
    spillgram_status status =
        top < 0 ? SPILLGRAM_BAD_ARGUMENT
                : spillgram_suggest(self->session, text.bytes, text.length, SPILLGRAM_COMPLETE,
                                    (size_t)top, &suggestions, &count);
    return status ? raise_status(status) : list_suggestions(self->model, suggestions, count);
}

static struct state_object *as_state(PyObject *object)
{
    if (PyObject_TypeCheck(object, state_type))
        return (struct state_object *)object;
    return (void *)PyErr_Format(PyExc_TypeError, "expected a spillgram.State");
}

static PyObject *start(PyObject *object, PyObject *argument,
                       void (*write)(const spillgram_model *, spillgram_state *))
{
    struct model_object *self = opened_model(object);
    struct state_object *state = self ? as_state(argument) : NULL;
    if (!state)
        return NULL;
    write(self->model, &state->state);
    state->model_serial = self->serial;
    Py_RETURN_NONE;
}

static PyObject *start_sentence(PyObject *self, PyObject *state)
{
    return start(self, state, spillgram_start_sentence);
}

static PyObject *start_fragment(PyObject *self, PyObject *state)
{
    return start(self, state, spillgram_start_fragment);
}

static bool step(PyObject *object, PyObject *arguments, PyObject *keywords, float *log10,
                 uint32_t *ngram_length)
{
    static char *names[] = {"in_state", "word", "out_state", NULL};
    struct model_object *self = opened_model(object);
    struct state_object *before, *after;
    struct text_argument word;
    if (!self || !PyArg_ParseTupleAndKeywords(arguments, keywords, "O!O&O!", names, state_type,
                                              &before, take_text, &word, state_type, &after))
        return false;
    if (before->state.length && before->model_serial != self->serial)
        return PyErr_Format(PyExc_ValueError, "the state is another model's");
    *log10 = spillgram_step(self->model, &before->state,
                            spillgram_find_word(self->model, word.bytes, word.length),
                            &after->state, ngram_length);
    after->model_serial = self->serial;
    return true;
}

static PyObject *base_score(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    float log10 = 0;
    return step(self, arguments, keywords, &log10, NULL) ? PyFloat_FromDouble(log10) : NULL;
}

static PyObject *base_score_and_length(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    float log10 = 0;
    uint32_t length = 0;
    return step(self, arguments, keywords, &log10, &length)
               ? Py_BuildValue("fI", (double)log10, length)
               : NULL;
}

/* As in KenLM, <unk> is the one word that a model does not have. */
static int contains(PyObject *object, PyObject *argument)
{
    struct model_object *self = opened_model(object);
    struct text_argument word;
    if (!self || !take_text(argument, &word))
        return -1;
    return strcmp(word.bytes, "<unk>") != 0 &&
           spillgram_find_word(self->model, word.bytes, word.length) != SPILLGRAM_NO_WORD;
}

static PyObject *order(PyObject *object, void *Py_UNUSED(closure))
{
    struct model_object *self = opened_model(object);
    return self ? PyLong_FromUnsignedLong(spillgram_order(self->model)) : NULL;
}

static PyMethodDef methods[] = {
    {"_open", open_model, METH_VARARGS, NULL},
    {"_step", AS_METHOD(base_score_and_length), METH_VARARGS | METH_KEYWORDS, NULL},
    {"score", AS_METHOD(score), METH_VARARGS | METH_KEYWORDS, "The text's log10 probability."},
    {"perplexity", AS_METHOD(perplexity), METH_VARARGS | METH_KEYWORDS, "The text's perplexity."},
    {"full_scores", AS_METHOD(full_scores), METH_VARARGS | METH_KEYWORDS,
     "For each token: log10 probability, n-gram length, whether it is unknown."},
    {"predict", AS_METHOD(predict), METH_VARARGS | METH_KEYWORDS,
     "The likeliest (word, probability) pairs. An unfinished last word is their prefix."},
    {"BeginSentenceWrite", start_sentence, METH_O, "Sets a state to the start of a sentence."},
    {"NullContextWrite", start_fragment, METH_O, "Sets a state to no context."},
    {"BaseScore", AS_METHOD(base_score), METH_VARARGS | METH_KEYWORDS,
     "A word's log10 probability after in_state. Sets out_state."},
    {0},
};

static PyGetSetDef properties[] = {{"order", order, NULL, "The longest n-gram.", NULL}, {0}};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, deallocate},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {Py_sq_contains, contains},
    {0},
};

PyType_Spec model_spec = {"spillgram._native.Model", sizeof(struct model_object), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
