#ifdef _WIN32
__declspec(dllexport)
#endif
int answer(void) {
    return 42;
}
