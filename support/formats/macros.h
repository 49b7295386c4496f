/* The constants that a C header defines. Conditions are not evaluated. `header` is its text, or NULL. */
#pragma once

/* The first word of the first definition of `name`, without its quotes or brackets; NULL if there is none. */
const char *macros_word(const char *header, const char *name);
/* The first decimal number that `name` is defined as; -1 if there is none. */
long macros_number(const char *header, const char *name);
