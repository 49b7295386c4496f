#include "wrappers/options/option.h"

#include "support/base/text.h"

#include <string.h>

bool role_is_include(enum role role) {
    return role == ROLE_INCLUDE || role == ROLE_QUOTE_INCLUDE || role == ROLE_SYSTEM_INCLUDE;
}

static bool takes(enum shape shape, const char *rest) {
    switch (shape) {
    case SHAPE_JOINED:
    case SHAPE_EITHER:
        return true;
    case SHAPE_EQUALS:
        return !*rest || *rest == '=';
    case SHAPE_COLON:
        return !*rest || *rest == ':';
    default:
        return !*rest;
    }
}

struct option_match option_find(const struct option_table *table, const char *word, const char *next) {
    bool any_case = table->dialect == DIALECT_LINK || table->dialect == DIALECT_RC;
    if (table->dialect < DIALECT_GNU) {
        if (*word != '/' && *word != '-')
            return (struct option_match){0};
        word++;
    }
    for (const struct option *row = table->rows; row < table->rows + table->count; row++) {
        if (!any_case && *word != *row->spelling)
            continue;
        const char *rest = any_case ? text_after_any_case(word, row->spelling) : text_after(word, row->spelling);
        if (!rest || !takes(row->shape, rest))
            continue;
        if (!*rest && (row->shape == SHAPE_EITHER || row->shape == SHAPE_EQUALS || row->shape == SHAPE_NEXT))
            return (struct option_match){row, next, 2};
        bool marked = *rest && (row->shape == SHAPE_EQUALS || row->shape == SHAPE_COLON);
        return (struct option_match){row, rest + marked, 1};
    }
    return (struct option_match){0};
}

struct strings option_fill(const char *translation, const char *value, const char *whole) {
    struct strings words = {0};
    while (*translation) {
        size_t before = 0;
        while (translation[before] && translation[before] != ' ' && translation[before] != '%' &&
               translation[before] != '$')
            before++;
        size_t size = before;
        while (translation[size] && translation[size] != ' ')
            size++;
        const char *filling = "";
        if (before < size)
            filling = translation[before] == '%' ? value : whole;
        size_t filling_size = strlen(filling), after = before < size ? size - before - 1 : 0;
        char *word = arena_grow(translation, before, before + filling_size + after + 1);
        memcpy(word + before, filling, filling_size + 1);
        memcpy(word + before + filling_size, translation + size - after, after);
        strings_add(&words, word);
        translation += size + (translation[size] == ' ');
    }
    return words;
}
