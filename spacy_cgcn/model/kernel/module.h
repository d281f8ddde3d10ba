/* The Python face of the kernel. Its only caller, compiled.py, answers for shapes and types. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "attention.h"
#include "crf.h"
#include "lstm.h"

#define MOST_ARRAYS 12

typedef int (*Step)(const Py_buffer *arrays, const Passages *passages);

static Matrix matrix_of(const Py_buffer *weights, const Py_buffer *scales) {
    return (Matrix){weights->buf, scales->buf, 2 * weights->shape[1], scales->shape[0]};
}

/* Opens the arguments, all contiguous arrays of which the first two are the passages' starts and
   lengths, and runs `step` on the others without the GIL. */
static PyObject *run(PyObject *arguments, Py_ssize_t count, Step step) {
    if (PyTuple_Size(arguments) != count) return PyErr_Format(PyExc_TypeError, "takes %zd arrays", count);
    Py_buffer arrays[MOST_ARRAYS];
    Py_ssize_t opened = 0;
    while (opened < count &&
           PyObject_GetBuffer(PyTuple_GetItem(arguments, opened), &arrays[opened], PyBUF_C_CONTIGUOUS) == 0)
        opened++;
    if (opened == count) {
        Passages passages = {arrays[0].buf, arrays[1].buf, arrays[0].shape[0], 0};
        for (size_t i = 0; i < passages.count; i++)
            if ((size_t)passages.lengths[i] > passages.longest) passages.longest = passages.lengths[i];
        int done;
        Py_BEGIN_ALLOW_THREADS
        done = step(arrays + 2, &passages);
        Py_END_ALLOW_THREADS
        if (!done) PyErr_NoMemory();
    }
    while (opened) PyBuffer_Release(&arrays[--opened]);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/* Weights, scales and table for each direction; then table rows, inputs, and states (out). */
static int lstm_step(const Py_buffer *a, const Passages *passages) {
    for (int leftward = 0; leftward < 2; leftward++) {
        const Py_buffer *own = a + 3 * leftward;
        Lstm lstm = {matrix_of(own, own + 1), own[2].buf, a[6].buf, a[6].shape[1], a[7].buf, leftward};
        if (!run_lstm(&lstm, passages, a[8].buf)) return 0;
    }
    return 1;
}

/* Weights, scales, bias, merge; then states, and emissions (out). */
static int attention_step(const Py_buffer *a, const Passages *passages) {
    Attention layer = {matrix_of(a, a + 1), a[2].buf, a[3].buf, a[3].shape[0] / HEAD, a[3].shape[1]};
    return run_attention(&layer, passages, a[4].buf, a[5].buf);
}

/* Between, ends, barred, weights; then emissions, permissions, path (out), confidences (out). */
static int crf_step(const Py_buffer *a, const Passages *passages) {
    Crf crf = {a[0].buf, a[1].buf, a[2].buf, a[3].buf, a[0].shape[0], a[0].shape[1]};
    return run_crf(&crf, passages, a[4].buf, a[5].buf, a[6].buf, a[7].buf);
}

static PyObject *lstm(PyObject *module, PyObject *arguments) { return run(arguments, 11, lstm_step); }
static PyObject *attention(PyObject *module, PyObject *arguments) { return run(arguments, 8, attention_step); }
static PyObject *crf(PyObject *module, PyObject *arguments) { return run(arguments, 10, crf_step); }

static PyMethodDef methods[] = {
    {"lstm", lstm, METH_VARARGS, NULL},
    {"attention", attention, METH_VARARGS, NULL},
    {"crf", crf, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, NAME, NULL, 0, methods};

PyMODINIT_FUNC INITIALIZE(void) {
    if (!CPU_HAS_IT) return PyErr_Format(PyExc_ImportError, "this CPU cannot run " NAME);
    return PyModule_Create(&definition);
}
