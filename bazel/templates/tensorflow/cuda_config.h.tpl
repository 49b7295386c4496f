/* Written by `vcwrap tensorflow`. */
#pragma once

#define TF_CUDA_CAPABILITIES {{capabilities}}
#define TF_CUDA_VERSION "{{cuda}}"
{{libraries}}#define TF_CUDNN_VERSION "{{cudnn}}"
#define TF_CUDA_TOOLKIT_PATH {{path}}

#if defined(CUDA_VERSION) && CUDA_VERSION != {{number}}
#error "The wrapper directory now has another CUDA: run `vcwrap tensorflow` again."
#endif
