#include "support/base/pattern.h"

#include "support/base/text.h"

bool pattern_matches_any(const char *text, const char *patterns) {
    for (const char *start = patterns, *end = start; *end; start = end + 1) {
        for (end = start; *end && *end != ' ';)
            end++;
        /* Most patterns differ in their first character, which saves a copy. */
        if (end > start && (*start == '*' || *start == *text) &&
            text_matches(text, text_copy(start, (size_t)(end - start))))
            return true;
    }
    return false;
}
