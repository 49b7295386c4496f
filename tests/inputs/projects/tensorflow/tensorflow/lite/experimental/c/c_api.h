// Like TensorFlow Lite's, it takes every user for one of a DLL.
#ifdef TFL_COMPILE_LIBRARY
extern "C" __declspec(dllexport) int TfLiteAnswer();
#else
extern "C" __declspec(dllimport) int TfLiteAnswer();
#endif
