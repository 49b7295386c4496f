#include "support/formats/xml.h"

#include "support/base/buffer.h"
#include "support/base/text.h"

#include <string.h>

#define BLANKS " \t\r\n"

enum { DEPTH_LIMIT = 100 };

/* A declaration of a namespace, and those around it. */
struct scope {
    const char *attribute; /* "xmlns" or "xmlns:PREFIX" */
    const char *space;
    const struct scope *outer;
};

static bool take(const char **rest, const char *text) {
    const char *after = text_after(*rest, text);
    *rest = after ? after : *rest;
    return after != NULL;
}

static const char *take_up_to(const char **rest, const char *stops) {
    size_t size = strcspn(*rest, stops);
    *rest += size;
    return text_copy(*rest - size, size);
}

static void skip_blanks(const char **rest) {
    *rest += strspn(*rest, BLANKS);
}

/* A comment or a processing instruction. */
static bool skip_remark(const char **rest) {
    const char *end = text_after(*rest, "<!--") ? "-->" : text_after(*rest, "<?") ? "?>" : NULL;
    const char *found = end ? strstr(*rest, end) : NULL;
    *rest = found ? found + strlen(end) : *rest;
    return found != NULL;
}

/* Takes the prefix off `name`. NULL if it was never declared. */
static const char *resolve(const struct scope *scope, const char **name) {
    const char *colon = strchr(*name, ':');
    const char *wanted = colon ? text_concat("xmlns:", text_copy(*name, (size_t)(colon - *name))) : "xmlns";
    *name = colon ? colon + 1 : *name;
    while (scope && !text_equal(scope->attribute, wanted))
        scope = scope->outer;
    return scope ? scope->space : colon ? NULL : "";
}

static bool read_attributes(const char **rest, struct xml *element, const struct scope **scope) {
    for (skip_blanks(rest); **rest && !strchr("/>", **rest); skip_blanks(rest)) {
        const char *name = take_up_to(rest, BLANKS "=<>");
        skip_blanks(rest);
        if (!*name || !take(rest, "="))
            return false;
        skip_blanks(rest);
        const char *quote = take(rest, "'") ? "'" : take(rest, "\"") ? "\"" : NULL;
        const char *value = quote ? take_up_to(rest, quote) : NULL;
        if (!quote || !take(rest, quote))
            return false;
        value = text_replace(value, "\"", "&quot;");
        if (text_equal(name, "xmlns") || text_after(name, "xmlns:")) {
            struct scope *inner = arena_allocate(sizeof *inner);
            *inner = (struct scope){name, value, *scope};
            *scope = inner;
        } else {
            LIST_ADD(&element->attributes, (struct xml_attribute){"", name, value});
        }
    }
    LIST_FOR_EACH(attribute, element->attributes)
        if (strchr(attribute->name, ':') && !text_after(attribute->name, "xml:") &&
            !(attribute->space = resolve(*scope, &attribute->name)))
            return false;
    return true;
}

static bool read_element(const char **rest, struct xml *element, const struct scope *scope, int depth) {
    if (depth == DEPTH_LIMIT || !take(rest, "<"))
        return false;
    const char *tag = take_up_to(rest, BLANKS "/<>");
    *element = (struct xml){.name = tag, .text = ""};
    if (!*tag || !read_attributes(rest, element, &scope) || !(element->space = resolve(scope, &element->name)))
        return false;
    if (take(rest, "/>"))
        return true;
    if (!take(rest, ">"))
        return false;
    struct buffer text = {0};
    for (struct xml child; buffer_add_text(&text, take_up_to(rest, "<")), !take(rest, "</");) {
        const char *data_end = text_after(*rest, "<![CDATA[") ? strstr(*rest, "]]>") : NULL;
        if (data_end) {
            buffer_add(&text, *rest, (size_t)(data_end - *rest) + strlen("]]>"));
            *rest = data_end + strlen("]]>");
        } else if (!skip_remark(rest)) {
            if (!read_element(rest, &child, scope, depth + 1))
                return false;
            LIST_ADD(element, child);
        }
    }
    element->text = text_trim(buffer_text(&text));
    return text_equal(text_trim(take_up_to(rest, ">")), tag) && take(rest, ">");
}

static void skip_remarks(const char **rest) {
    do
        skip_blanks(rest);
    while (skip_remark(rest));
}

bool xml_parse(const char *text, struct xml *root) {
    skip_remarks(&text);
    if (!read_element(&text, root, NULL, 0))
        return false;
    skip_remarks(&text);
    return !*text;
}

static void write_element(struct buffer *out, const struct xml *element, const char *outer_space) {
    buffer_format(out, "<%s", element->name);
    if (!text_equal(element->space, outer_space))
        buffer_format(out, " xmlns=\"%s\"", element->space);
    for (size_t i = 0; i < element->attributes.count; i++) {
        const struct xml_attribute *attribute = &element->attributes.items[i];
        if (*attribute->space)
            buffer_format(out, " xmlns:n%zu=\"%s\" n%zu:", i, attribute->space, i);
        buffer_format(out, "%s%s=\"%s\"", *attribute->space ? "" : " ", attribute->name, attribute->value);
    }
    buffer_format(out, ">%s", element->text);
    LIST_FOR_EACH(child, *element)
        write_element(out, child, element->space);
    buffer_format(out, "</%s>", element->name);
}

const char *xml_text(const struct xml *root) {
    struct buffer out = {0};
    buffer_add_text(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n");
    write_element(&out, root, "");
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}
