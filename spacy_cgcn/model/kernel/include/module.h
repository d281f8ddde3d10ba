/* The kernel as a Python module. For another kind of CPU or compiler, ARCHITECTURE is not defined
   and the module only refuses to load, so that one list of builds serves every platform. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#ifdef ARCHITECTURE
#include ARCHITECTURE
#include "tagger.h"
#include "trie.h"

#define INTERFACE 4 /* As in builds.py. Raise it whenever the arrays change. */

/* 0 for anything but a native number */
static size_t type_of(const Py_buffer *view) {
    const char *format = view->format + (*view->format && strchr("@=<", *view->format));
    if (!format[0] || format[1]) return 0;
    const char kind = strchr("bhilq", *format) ? 'i' : strchr("BHILQ", *format) ? 'u' : strchr("efd", *format) ? 'f' : 0;
    return TYPE(kind, view->itemsize);
}

/* Opens the arguments, all contiguous arrays, and runs `function` on them without the GIL. */
static PyObject *run(Function function, PyObject *arguments) {
    const Py_ssize_t count = PyTuple_Size(arguments);
    if (count > MOST_ARRAYS) return PyErr_Format(PyExc_ValueError, "too many arrays");
    Py_buffer views[MOST_ARRAYS];
    Array arrays[MOST_ARRAYS];
    Py_ssize_t opened = 0;
    for (; opened < count; opened++) {
        Py_buffer *view = views + opened;
        if (PyObject_GetBuffer(PyTuple_GetItem(arguments, opened), view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)) break;
        arrays[opened] = (Array){view->buf, type_of(view), !view->readonly, view->ndim, {0}};
        for (int axis = 0; axis < view->ndim && axis < MOST_AXES; axis++) arrays[opened].shape[axis] = view->shape[axis];
    }
    if (opened == count) {
        const char *problem;
        Py_BEGIN_ALLOW_THREADS
        problem = function(arrays, count);
        Py_END_ALLOW_THREADS
        if (problem) PyErr_SetString(problem == NO_MEMORY ? PyExc_MemoryError : PyExc_ValueError, problem);
    }
    while (opened) PyBuffer_Release(&views[--opened]);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

#define EXPOSE(function) \
    static PyObject *call_##function(PyObject *module, PyObject *arguments) { return run(function, arguments); }

EXPOSE(tag)
EXPOSE(index_words)
EXPOSE(find_words)
EXPOSE(match_words)

static PyMethodDef methods[] = {
    {"tag", call_tag, METH_VARARGS, NULL},
    {"index_words", call_index_words, METH_VARARGS, NULL},
    {"find_words", call_find_words, METH_VARARGS, NULL},
    {"match_words", call_match_words, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, NAME, NULL, 0, methods};

PyMODINIT_FUNC INITIALIZE(void) {
    if (!CPU_HAS_IT) return PyErr_Format(PyExc_ImportError, "this CPU lacks the instructions");
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddIntMacro(module, INTERFACE) || PyModule_AddIntMacro(module, MOST_BYTE_DEPTH)))
        Py_CLEAR(module);
    return module;
}
#else
PyMODINIT_FUNC INITIALIZE(void) {
    return PyErr_Format(PyExc_ImportError, "it was built for another CPU, or not by GCC or Clang");
}
#endif
