#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <Python.h>
#include <numpy/arrayobject.h>

#include "kernel.h"

static PyObject *has_gpu(PyObject *, PyObject *) {
    int count = 0;
    return PyBool_FromLong(cudaGetDeviceCount(&count) == cudaSuccess && count > 0);
}

static PyObject *square(PyObject *, PyObject *arguments) {
    PyObject *values = nullptr;
    int on_gpu = 0;
    if (!PyArg_ParseTuple(arguments, "Op", &values, &on_gpu))
        return nullptr;
    PyObject *result = PyArray_FROM_OTF(values, NPY_FLOAT32, NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY);
    if (!result)
        return nullptr;
    auto *array = reinterpret_cast<PyArrayObject *>(result);
    auto *data = static_cast<float *>(PyArray_DATA(array));
    auto count = static_cast<size_t>(PyArray_SIZE(array));
    if (!on_gpu) {
        square_on_cpu(data, count);
    } else if (cudaError_t status = square_on_gpu(data, count)) {
        Py_DECREF(result);
        return PyErr_Format(PyExc_RuntimeError, "CUDA's error %d", static_cast<int>(status));
    }
    return result;
}

static PyMethodDef methods[] = {
    {"has_gpu", has_gpu, METH_NOARGS, "Whether CUDA finds a GPU."},
    {"square", square, METH_VARARGS, "square(values, on_gpu): a new array with the square of each value."},
    {},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "squares", nullptr, -1, methods};

PyMODINIT_FUNC PyInit_squares() {
    import_array();
    return PyModule_Create(&definition);
}
