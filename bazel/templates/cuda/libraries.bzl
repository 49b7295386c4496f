"""CUDA's libraries. `vcwrap init` reads this table too, so it must stay a plain literal."""

# Each target, the stem of its library's file name, and the targets that it needs. Each comes after those.
SHARED_LIBRARIES = [
    ["cuda_runtime", "cudart", "cudadevrt"],
    ["nvJitLink", "nvJitLink"],
    ["nvrtc", "nvrtc"],
    ["cublasLt", "cublasLt"],
    ["cublas", "cublas", "cublasLt"],
    ["cufft", "cufft"],
    ["curand", "curand"],
    ["cusparse", "cusparse", "nvJitLink"],
    ["cusolver", "cusolver", "cublas", "cublasLt", "cusparse", "nvJitLink"],
    ["cudnn", "cudnn"],
]
