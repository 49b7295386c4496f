/* Lists of patterns, as tables write them. */
#pragma once
#include <stdbool.h>

/* Whether text_matches() holds for any of the space-separated `patterns`. */
bool pattern_matches_any(const char *text, const char *patterns);
