cmake_minimum_required(VERSION 3.24)
project(kernels CUDA)

find_package(CUDAToolkit REQUIRED)
file(WRITE ${CMAKE_BINARY_DIR}/answers.json
  "{\"compiler\": \"${CMAKE_CUDA_COMPILER_ID} ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_SIMULATE_ID}\",
    \"toolkit\": \"${CUDAToolkit_VERSION}\", \"include\": \"${CUDAToolkit_INCLUDE_DIRS}\"}")

add_executable(app app.cu factor.cu)
set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80-real)
target_link_libraries(app CUDA::cudart_static)
enable_testing()
add_test(NAME app COMMAND app)
