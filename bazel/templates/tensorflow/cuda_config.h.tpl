/* Written by `vcwrap tensorflow`. */
#pragma once

{{macros}}

#if defined(CUDA_VERSION) && CUDA_VERSION != {{number}}
#error "The wrapper directory now has another CUDA: run `vcwrap tensorflow` again."
#endif
