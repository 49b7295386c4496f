#include "wrappers/backends/llvm/manifest.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/xml.h"

#define ASSEMBLY_SPACE "urn:schemas-microsoft-com:asm.v"

enum { MANIFEST_LIMIT = 4 * MEBIBYTE };

/* A manifest has at most one of each, and of each of the windowsSettings. */
static const char single_elements[] = "noInherit assemblyIdentity description trustInfo security requestedPrivileges "
                                      "requestedExecutionLevel application windowsSettings compatibility";

static bool have_one_name(const struct xml *a, const struct xml *b) {
    return text_equal(a->name, b->name) && (text_equal(a->space, b->space) || (text_after(a->space, ASSEMBLY_SPACE) &&
                                                                               text_after(b->space, ASSEMBLY_SPACE)));
}

static const char *value_of(const struct xml *element, const struct xml_attribute *wanted) {
    LIST_FOR_EACH(attribute, element->attributes)
        if (text_equal(attribute->name, wanted->name) && text_equal(attribute->space, wanted->space))
            return attribute->value;
    return NULL;
}

static bool are_alike(const struct xml *a, const struct xml *b) {
    bool alike = have_one_name(a, b) && text_equal(a->text, b->text) && a->count == b->count &&
                 a->attributes.count == b->attributes.count;
    LIST_FOR_EACH(attribute, a->attributes)
        alike = alike && text_equal(value_of(b, attribute), attribute->value);
    for (size_t i = 0; alike && i < a->count; i++)
        alike = are_alike(&a->items[i], &b->items[i]);
    return alike;
}

static void check_agreement(const char *name, const char *earlier, const char *later, const char *origin) {
    if (!text_equal(earlier, later))
        fail("%s has \"%s\" for %s, and another manifest has \"%s\"; make them agree%s", origin, later, name, earlier,
             text_among(name, "level uiAccess") ? ", or link with /MANIFESTUAC:NO" : "");
}

static void merge(struct xml *into, const struct xml *more, const char *origin) {
    LIST_FOR_EACH(attribute, more->attributes)
        if (value_of(into, attribute))
            check_agreement(attribute->name, value_of(into, attribute), attribute->value, origin);
        else
            LIST_ADD(&into->attributes, *attribute);
    if (*into->text && *more->text)
        check_agreement(into->name, into->text, more->text, origin);
    into->text = *into->text ? into->text : more->text;
    LIST_FOR_EACH(child, *more) {
        bool is_single = text_among(child->name, single_elements) || text_equal(more->name, "windowsSettings");
        struct xml *twin = NULL;
        LIST_FOR_EACH(own, *into)
            twin = (is_single ? have_one_name(own, child) : are_alike(own, child)) ? own : twin;
        if (!twin)
            LIST_ADD(into, *child);
        else if (is_single)
            merge(twin, child, origin);
    }
}

static void merge_text(struct xml *into, const char *text, const char *origin) {
    struct xml more;
    if (!encoding_is_utf8(text))
        fail("%s is neither UTF-8 nor UTF-16; save it as one of them", origin);
    if (!xml_parse(text, &more))
        fail("%s is not well-formed XML; check its tags, quotes and prefixes", origin);
    if (!have_one_name(into, &more))
        fail("%s is no manifest; its root must be <assembly xmlns=\"%s\">", origin, into->space);
    merge(into, &more, origin);
}

/* Windows wants an assembly to start by saying which it is. */
static struct xml with_identity_first(struct xml assembly) {
    struct xml ordered = {assembly.space, assembly.name, assembly.text, .attributes = assembly.attributes};
    for (int first = 1; first >= 0; first--)
        LIST_FOR_EACH(child, assembly)
            if (text_among(child->name, "noInherit assemblyIdentity") == first)
                LIST_ADD(&ordered, *child);
    return ordered;
}

/* NULL after /MANIFESTUAC:NO. */
static const char *privileges_text(struct strings privileges) {
    const char *level = NULL, *access = NULL;
    LIST_FOR_EACH(option, privileges) {
        struct strings words = text_split(*option, " \t='\"");
        level = text_equal_any_case(*option, "NO") ? NULL : level ? level : "asInvoker";
        for (size_t i = 1; i < words.count; i += 2)
            *(text_equal_any_case(words.items[i - 1], "level") ? &level : &access) = words.items[i];
    }
    return !level
               ? NULL
               : text_format("<assembly xmlns='" ASSEMBLY_SPACE "1'><trustInfo xmlns='" ASSEMBLY_SPACE "3'><security>"
                             "<requestedPrivileges><requestedExecutionLevel level='%s' uiAccess='%s'/>"
                             "</requestedPrivileges></security></trustInfo></assembly>",
                             level, access ? access : "false");
}

const char *manifest_merge(struct strings files, struct strings privileges) {
    struct xml assembly = {ASSEMBLY_SPACE "1", "assembly", .text = ""};
    LIST_FOR_EACH(file, files)
        merge_text(&assembly, file_read_text(*file, "manifest", MANIFEST_LIMIT), path_native(*file));
    const char *own = privileges_text(privileges);
    if (own)
        merge_text(&assembly, own, "the linker's /MANIFESTUAC");
    assembly = with_identity_first(assembly);
    return xml_text(&assembly);
}
