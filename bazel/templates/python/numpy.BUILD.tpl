
cc_library(
    name = "numpy_headers",
    hdrs = glob(["python/numpy/**/*.h"]),
    includes = ["python/numpy"],
    deps = [":python_headers"],
)
