/* Lists and sets of strings. They hold the pointers they are given, and copy no text. */
#pragma once
#include "support/base/list.h"

#include <stdbool.h>

struct strings {
    LIST_OF(const char *);
};

/* A list of the arguments: STRINGS("-o", path). */
#define STRINGS(...) strings_from((const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Appends the arguments: STRINGS_ADD(&argv, "-o", path). */
#define STRINGS_ADD(list, ...) strings_extend(list, STRINGS(__VA_ARGS__))

struct strings strings_from(const char *const *items, size_t count);
void strings_add(struct strings *list, const char *text);
/* Appends `text` unless the list has it. Takes time in the list's length: long lists want a set. */
void strings_add_new(struct strings *list, const char *text);
void strings_extend(struct strings *list, struct strings more);
/* Appends `option` and a value, for each of the values. */
void strings_add_each(struct strings *list, const char *option, struct strings values);
/* The items from index `first` on. */
struct strings strings_tail(struct strings list, size_t first);
bool strings_contain(struct strings list, const char *text);
char *strings_join(struct strings list, const char *separator);
/* For a message: at most the first `most`, joined, and then how many more there are. */
const char *strings_some(struct strings list, size_t most, const char *separator);
/* Sorts by bytes, whatever the locale. */
void strings_sort(struct strings *list);

struct string_set {
    const char **slots;
    size_t count, capacity;
};

/* Returns whether `text` was new. */
bool string_set_add(struct string_set *set, const char *text);
bool string_set_has(const struct string_set *set, const char *text);
