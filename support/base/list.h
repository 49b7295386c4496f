/* Growing arrays in the arena. A zeroed list is empty. */
#pragma once
#include "support/base/arena.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type name. */

/* The members of a list: `struct points { LIST_OF(struct point); };` */
#define LIST_OF(type)                                                                                                  \
    type *items;                                                                                                       \
    size_t count, capacity

/* Appends the value that follows `list`. Pointers into the list do not survive it. */
#define LIST_ADD(list, ...)                                                                                            \
    ((list)->items = (__typeof__((list)->items))list_make_room((void *)(list)->items, (list)->count,                   \
                                                               &(list)->capacity, sizeof(__typeof__(*(list)->items))), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* Puts the value at index `at`, and moves the rest up. */
#define LIST_INSERT(list, at, value)                                                                                   \
    (LIST_ADD(list, value),                                                                                            \
     memmove((void *)&(list)->items[(at) + 1], (const void *)&(list)->items[at],                                       \
             ((list)->count - 1 - (at)) * sizeof *(list)->items),                                                      \
     (void)((list)->items[at] = (value)))

/* qsort() takes no null pointer, which an empty list has. */
#define LIST_SORT(list, compare)                                                                                       \
    ((list).count ? qsort((void *)(list).items, (list).count, sizeof *(list).items, compare) : (void)0)

/* Runs the statement with `item` pointing at each element. */
#define LIST_FOR_EACH(item, list)                                                                                      \
    for (__typeof__(*(list).items) *item = (list).items, *item##_end = item ? item + (list).count : NULL;              \
         item != item##_end; item++)

/* NOLINTEND(bugprone-macro-parentheses) */

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__((array)[0])))

static inline void *list_make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 2;
    return arena_grow(items, count * item_size, *capacity * item_size);
}
