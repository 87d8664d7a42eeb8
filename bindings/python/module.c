#include "native.h"

#include <math.h>

PyTypeObject *model_type, *state_type;

int take_text(PyObject *object, void *text)
{
    struct text_argument *argument = text;
    Py_ssize_t length = 0;
    char *bytes = NULL;
    if (!PyBytes_Check(object))
        argument->bytes = PyUnicode_AsUTF8AndSize(object, &length);
    else
        argument->bytes = PyBytes_AsStringAndSize(object, &bytes, &length) ? NULL : bytes;
    argument->length = (size_t)length;
    return argument->bytes != NULL;
}

PyObject *raise_status(spillgram_status status)
{
    PyErr_SetString(status == SPILLGRAM_NO_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                    spillgram_status_message(status));
    return NULL;
}

/* A collection could run other code, which could use the session and so overwrite the answer. */
PyObject *list_answer(const void *answer, size_t count, PyObject *(*item_of)(const void *, size_t))
{
    int was_collecting = PyGC_Disable();
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = item_of(answer, i);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item))
            Py_CLEAR(list);
    }
    if (was_collecting)
        PyGC_Enable();
    return list;
}

static PyObject *pair_of(const char *word, float log10)
{
    return Py_BuildValue("Nd", PyUnicode_DecodeUTF8(word, (Py_ssize_t)strlen(word), "replace"),
                         pow(10, log10));
}

static PyObject *text_item(const void *suggestions, size_t index)
{
    const spillgram_suggestion *suggestion = (const spillgram_suggestion *)suggestions + index;
    return pair_of(suggestion->text, suggestion->log10);
}

static PyObject *spelling_item(const void *suggestions, size_t index)
{
    const spillgram_suggestion *suggestion = (const spillgram_suggestion *)suggestions + index;
    return pair_of(suggestion->spelling, suggestion->log10);
}

PyObject *list_suggestions(const spillgram_model *model, const spillgram_suggestion *suggestions,
                           size_t count)
{
    return list_answer(suggestions, count,
                       spillgram_shows_spellings(model) ? spelling_item : text_item);
}

void free_object(PyObject *object)
{
    PyTypeObject *type = Py_TYPE(object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

/* The module keeps the type alive. */
static PyTypeObject *add_type(PyObject *module, PyType_Spec *spec)
{
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    bool is_added = type && PyModule_AddType(module, type) == 0;
    Py_XDECREF((PyObject *)type);
    return is_added ? type : NULL;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "spillgram._native",
                                     .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (!module)
        return NULL;
    model_type = add_type(module, &model_spec);
    state_type = model_type ? add_type(module, &state_spec) : NULL;
    if (!state_type || !add_type(module, &history_spec) ||
        PyModule_AddStringConstant(module, "version", spillgram_version()))
        Py_CLEAR(module);
    return module;
}
