#include "native.h"

static spillgram_state *state_of(PyObject *object)
{
    return &((struct state_object *)object)->state;
}

static PyObject *compare(PyObject *self, PyObject *other, int operation)
{
    if (!PyObject_TypeCheck(other, state_type))
        Py_RETURN_NOTIMPLEMENTED;
    int order = memcmp(state_of(self), state_of(other), sizeof(spillgram_state));
    Py_RETURN_RICHCOMPARE(order, 0, operation);
}

static Py_hash_t hash(PyObject *self)
{
    const spillgram_state *state = state_of(self);
    size_t mixed = state->length;
    for (uint32_t i = 0; i < state->length; i++)
        mixed = mixed * 1000003 + state->words[i];
    return (Py_hash_t)(mixed >> 1 ^ (mixed & 1) << 20); /* never -1, which means an error */
}

static PyObject *copy(PyObject *self, PyObject *Py_UNUSED(memo))
{
    struct state_object *twin = (struct state_object *)PyType_GenericAlloc(state_type, 0);
    if (twin) {
        twin->state = *state_of(self);
        twin->model_serial = ((struct state_object *)self)->model_serial;
    }
    return (PyObject *)twin;
}

static PyMethodDef methods[] = {
    {"__copy__", copy, METH_NOARGS, NULL},
    {"__deepcopy__", copy, METH_O, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "What a model remembers of the words so far. Equal states score alike."},
    {Py_tp_richcompare, compare},
    {Py_tp_hash, hash},
    {Py_tp_methods, methods},
    {0},
};

PyType_Spec state_spec = {"spillgram.State", sizeof(struct state_object), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
