"""Imports the extension, and runs its kernel if there is a GPU."""

import sys

import numpy as np
import squares

values = np.arange(1000, dtype=np.float32)
np.testing.assert_array_equal(squares.square(values, False), values**2)
if squares.has_gpu():
    np.testing.assert_array_equal(squares.square(values, True), values**2)
else:
    np.testing.assert_raises(RuntimeError, squares.square, values, True)
print(f"squares works on {sys.platform}, {'with' if squares.has_gpu() else 'without'} a GPU")
