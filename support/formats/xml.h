/* XML as manifests use it: elements, attributes, namespaces and text, but no DTD. Text and values stay escaped. */
#pragma once
#include "support/base/list.h"

#include <stdbool.h>

struct xml_attribute {
    const char *space; /* "" for none */
    const char *name, *value;
};

struct xml {
    const char *space, *name;
    const char *text; /* trimmed */
    struct {
        LIST_OF(struct xml_attribute);
    } attributes;
    LIST_OF(struct xml);
};

/* Returns false if `text` is not one well-formed element, nested at most 100 deep. */
bool xml_parse(const char *text, struct xml *root);

/* A whole document in UTF-8. No element has a prefix. */
const char *xml_text(const struct xml *root);
