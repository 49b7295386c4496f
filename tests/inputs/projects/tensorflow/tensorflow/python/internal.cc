#include <Python.h>
#include <numpy/arrayobject.h>

namespace tensorflow {
long long Now();
}

static PyObject *now(PyObject *, PyObject *) {
    return PyLong_FromLongLong(tensorflow::Now());
}

static PyObject *matmul(PyObject *, PyObject *arguments) {
    PyObject *a = nullptr, *b = nullptr;
    return PyArg_ParseTuple(arguments, "OO", &a, &b) ? PyArray_MatrixProduct(a, b) : nullptr;
}

static PyMethodDef methods[] = {{"matmul", matmul, METH_VARARGS}, {"now", now, METH_NOARGS}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_internal", nullptr, -1, methods};

PyMODINIT_FUNC PyInit__internal() {
    import_array();
    return PyModule_Create(&definition);
}
