/* Python's packaging formats: core metadata, requirements (PEP 508) and version specifiers (PEP 440). */
#include "support/base/text.h"
#include "toolchains/find/python/python.h"

#include <string.h>

static const char *normalized(const char *name) {
    return strings_join(text_split(text_lower(name), "-_."), "-");
}

struct package python_parse_metadata(const char *text) {
    struct package package = {0};
    struct strings lines = text_lines(text);
    LIST_FOR_EACH(line, lines) {
        const char *value = NULL;
        if (!**line)
            break;
        if ((value = text_after_any_case(*line, "Name:")))
            package.name = normalized(text_trim(value));
        else if ((value = text_after_any_case(*line, "Version:")))
            package.version = text_trim(value);
        else if ((value = text_after_any_case(*line, "Requires-Dist:")))
            strings_add(&package.requirements, text_trim(value));
    }
    return package;
}

/* A record lists every file of its package and runs to megabytes, so only this one key is looked for. Its value is a
 * name or an address, with or without the platform's folder. */
const char *python_parse_channel(const char *record) {
    const char *value = strstr(record, "\"channel\"");
    if (!value)
        return NULL;
    value += strlen("\"channel\"");
    value += strspn(value, ": \t\r\n");
    if (*value++ != '"')
        return NULL;
    struct strings parts = text_split(text_copy(value, strcspn(value, "\"")), "/\\");
    const char *last = parts.count ? parts.items[parts.count - 1] : "";
    if (text_equal(last, "noarch") || text_after(last, "linux-") || text_after(last, "win-") ||
        text_after(last, "osx-"))
        parts.count--;
    if (parts.count > 2 && text_equal(parts.items[parts.count - 2], "label"))
        parts.count -= 2;
    if (!parts.count)
        return NULL;
    bool is_default = parts.count > 1 && text_equal(parts.items[parts.count - 2], "pkgs");
    return is_default ? "defaults" : parts.items[parts.count - 1];
}

/* Whether `version` starts with the numbers of `prefix`. */
static bool starts_like(const char *version, struct strings prefix) {
    struct strings parts = text_split(version, ".");
    parts.count = parts.count < prefix.count ? parts.count : prefix.count;
    return text_compare_versions(strings_join(parts, "."), strings_join(prefix, ".")) == 0;
}

static bool meets_clause(const char *version, const char *clause) {
    size_t length = strspn(clause, "<>=!~");
    const char *relation = text_copy(clause, length), *bound = text_unquote(clause + length);
    struct strings parts = text_split(bound, ".");
    bool is_wild = text_ends(bound, ".*");
    if (parts.count && (is_wild || text_equal(relation, "~=")))
        parts.count--;
    int order = text_compare_versions(version, bound);
    if (text_equal(relation, "~="))
        return order >= 0 && starts_like(version, parts);
    if (text_among(relation, "== === !="))
        return (is_wild ? starts_like(version, parts) : order == 0) != (relation[0] == '!');
    return !length || (order == 0 ? relation[1] == '=' : (order < 0) == (relation[0] == '<'));
}

bool python_version_meets(const char *version, const char *clauses) {
    struct strings each = text_split(clauses, ",");
    LIST_FOR_EACH(clause, each)
        if (!meets_clause(version, text_trim(*clause)))
            return false;
    return true;
}

static bool marker_holds(const char *marker, const char *python_version) {
    if (strstr(marker, " or "))
        return false;
    struct strings conditions = text_split(text_replace(marker, " and ", ";"), ";()");
    LIST_FOR_EACH(condition, conditions) {
        const char *text = text_trim(*condition), *clause = text_after(text, "python_version");
        if (*text && !(clause && meets_clause(python_version, text_trim(clause))))
            return false;
    }
    return true;
}

const char *python_requirement_on(const char *requirement, const char *name, const char *python_version) {
    size_t name_length = strcspn(requirement, " (<>=!~;[@"), length = strcspn(requirement, ";");
    if (!text_equal(normalized(text_copy(requirement, name_length)), name) ||
        !marker_holds(requirement + length, python_version))
        return NULL;
    return strings_join(text_split(text_copy(requirement + name_length, length - name_length), " ()"), "");
}
