/* Each part draws one kind of warning from some compiler. A case chooses the parts with /D. */
#ifdef HARMLESS /* to cl up to /W4; clang's -Wall has a warning for each */
struct ordered {
    int first, second;
    ordered() : second(1), first(2) {}
};
enum colour { RED, GREEN };
int choose(colour c, int a, int b) {
    switch (c) {
    case RED:
        return a && b || a > b;
    }
    if ((a == 1))
        return 2;
    return 0;
}
#endif
#ifdef UNUSED_VARIABLE
void unused_variable() {
    int unused;
}
#endif
#ifdef UNUSED_PARAMETER
void unused_parameter(int unused) {}
#endif
#ifdef DEPRECATED
[[deprecated]] int old();
int use_old() {
    return old();
}
#endif
#ifdef NO_RETURN
int no_return(int x) {
    if (x)
        return 1;
}
#endif
#ifdef SWITCH
enum shape { ROUND, SQUARE };
void partial(shape s) {
    switch (s) {
    case ROUND:;
    }
}
#endif
#ifdef CONVERSIONS /* harmless to gcc's -Wall */
#include <string.h>
int convert(char *to, const char *from, double d) {
    int length = strlen(strcpy(to, from)), whole = d;
    return length + whole;
}
#endif
#ifdef EXTERNAL
#include <noisy.h>
#endif
#ifdef THROWS
void throws() {
    try {
        throw 1;
    } catch (int) {
    }
}
#endif
#ifdef SLOPPY /* only a permissive compiler takes it */
struct sloppy {
    void sloppy::member();
};
#endif
