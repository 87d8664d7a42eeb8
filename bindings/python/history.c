#include "native.h"

struct history_object {
    PyObject base;
    spillgram_history *history;
    struct model_object *model;
};

static spillgram_history *history_of(PyObject *object)
{
    return ((struct history_object *)object)->history;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"model", "max_words", NULL};
    struct model_object *model;
    Py_ssize_t max_words = 0;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!|n", names, model_type, &model,
                                     &max_words))
        return NULL;
    struct history_object *self = (struct history_object *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    Py_INCREF((PyObject *)model);
    self->model = model;
    spillgram_status status =
        model->session ? spillgram_history_create(model->model, (size_t)max_words, &self->history)
                       : SPILLGRAM_BAD_ARGUMENT;
    if (!status)
        return (PyObject *)self;
    Py_DECREF((PyObject *)self);
    return raise_status(status);
}

static void deallocate(PyObject *object)
{
    spillgram_history_free(history_of(object));
    Py_XDECREF((PyObject *)((struct history_object *)object)->model);
    free_object(object);
}

static PyObject *conclude(spillgram_status status)
{
    return status ? raise_status(status) : Py_NewRef(Py_None);
}

static PyObject *learn(PyObject *self, PyObject *argument)
{
    struct text_argument text;
    return take_text(argument, &text)
               ? conclude(spillgram_history_learn(history_of(self), text.bytes, text.length))
               : NULL;
}

static PyObject *forget(PyObject *self, PyObject *argument)
{
    struct text_argument word;
    return take_text(argument, &word)
               ? conclude(spillgram_history_forget(history_of(self), word.bytes, word.length))
               : NULL;
}

static PyObject *load(PyObject *self, PyObject *argument)
{
    struct text_argument saved;
    return take_text(argument, &saved)
               ? conclude(spillgram_history_load(history_of(self), saved.bytes, saved.length))
               : NULL;
}

static PyObject *save(PyObject *self, PyObject *Py_UNUSED(argument))
{
    size_t size = spillgram_history_save(history_of(self), NULL, 0);
    PyObject *saved = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (saved)
        spillgram_history_save(history_of(self), PyBytes_AsString(saved), size);
    return saved;
}

static PyObject *predict(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"text", "top", NULL};
    struct text_argument text;
    Py_ssize_t top = 3;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|n", names, take_text, &text, &top))
        return NULL;
    const spillgram_suggestion *suggestions;
    size_t count;
    spillgram_status status =
        top < 0 ? SPILLGRAM_BAD_ARGUMENT
                : spillgram_history_suggest(history_of(self), text.bytes, text.length,
                                            SPILLGRAM_COMPLETE, (size_t)top, &suggestions, &count);
    return status ? raise_status(status)
                  : list_suggestions(((struct history_object *)self)->model->model, suggestions,
                                     count);
}

static PyMethodDef methods[] = {
    {"learn", learn, METH_O, "Adds a finished text, such as a message that was sent."},
    {"forget", forget, METH_O, "Removes every trace of a word."},
    {"predict", AS_METHOD(predict), METH_VARARGS | METH_KEYWORDS,
     "As Model.predict, with the history mixed in."},
    {"save", save, METH_NOARGS, "The history as bytes."},
    {"load", load, METH_O, "Replaces the history by a saved one. A damaged one changes nothing."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "What one user has typed, to be mixed into a model's suggestions."},
    {Py_tp_new, create},
    {Py_tp_dealloc, deallocate},
    {Py_tp_methods, methods},
    {0},
};

PyType_Spec history_spec = {"spillgram.History", sizeof(struct history_object), 0,
                            Py_TPFLAGS_DEFAULT, slots};
