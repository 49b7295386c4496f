#ifdef OFFSET
#error A header for C++ reached a C source
#endif

int plain(void) {
    return 1;
}
