#include "words.h"

int main() { return CountWords("to be or not to be")["be"] == 2 ? 0 : 1; }
