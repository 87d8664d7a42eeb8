/* spillgram._native: the calls of the Python package that must be fast. It holds the interpreter's
 * lock throughout, so one session serves all of a model's threads. */
#ifndef BINDINGS_PYTHON_NATIVE_H
#define BINDINGS_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030a0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <spillgram.h>
#include <stdbool.h>

/* Methods of every calling convention are stored as one type. */
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

struct model_object {
    PyObject base;
    spillgram_model *model;
    spillgram_session *session;
    PyObject *bytes; /* that the model lies in, or NULL if it is a file */
    uint64_t serial; /* from 1 */
};

struct state_object {
    PyObject base;
    spillgram_state state;
    uint64_t model_serial; /* a state means nothing to another model; 0 if it has no context */
};

struct text_argument {
    const char *bytes;
    size_t length;
};

extern PyType_Spec model_spec, state_spec, history_spec;
extern PyTypeObject *model_type, *state_type;

/* A converter for "O&": borrows the UTF-8 of a str, or the content of bytes. */
int take_text(PyObject *object, void *text);
/* Sets the exception for a status, and returns NULL. */
PyObject *raise_status(spillgram_status status);
PyObject *list_answer(const void *answer, size_t count, PyObject *(*item_of)(const void *, size_t));
/* Of (word, probability) pairs. */
PyObject *list_suggestions(const spillgram_model *model, const spillgram_suggestion *suggestions,
                           size_t count);
/* Ends a deallocator. */
void free_object(PyObject *object);

#endif
