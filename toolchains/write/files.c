#include "toolchains/write/files.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/places.h"
#include "wrappers/record/mark.h"

const struct output *files_find(const struct survey *survey, const char *name) {
    if (string_set_has(&survey->outputs.names, name))
        LIST_FOR_EACH(output, survey->outputs)
            if (text_equal(output->name, name))
                return output;
    return NULL;
}

void files_add(struct survey *survey, struct output output) {
    const struct output *earlier = files_find(survey, output.name);
    if (earlier)
        survey->outputs.items[earlier - survey->outputs.items] = output;
    else
        LIST_ADD(&survey->outputs, output);
    string_set_add(&survey->outputs.names, output.name);
}

void files_write(struct survey *survey, const char *name, const char *text) {
    files_add(survey, (struct output){.name = name, .bytes = bytes_of_text(text)});
}

/* One copy, so that an upgrade of the installed program leaves this directory as it is; the rest are links to it. */
void files_write_wrapper(struct survey *survey, const char *name) {
    if (!files_find(survey, OWN_PROGRAM))
        files_add(survey, (struct output){.name = OWN_PROGRAM,
                                          .bytes = mark_program(toolchain_id(&survey->toolchain)),
                                          .is_program = true});
    struct output wrapper = *files_find(survey, OWN_PROGRAM);
    wrapper.name = name;
    wrapper.kind = OUTPUT_WRAPPER;
    if (!text_equal(name, OWN_PROGRAM))
        files_add(survey, wrapper);
}

void files_link(struct survey *survey, const char *name, const char *source) {
    files_add(survey, (struct output){.name = name, .kind = OUTPUT_LINK, .source = source});
}

bool files_keep(struct survey *survey, const char *name, const char *source) {
    const char *path = path_join(survey->toolchain.directory, name);
    struct ledger_entry entry = ledger_find(survey->ledger, LEDGER_WRITTEN, name);
    if (!text_equal(survey->previous.id, toolchain_id(&survey->toolchain)) || entry.origin != ledger_origin(source) ||
        !ledger_stamps_equal(entry.stamp, os_stamp(path)))
        return false;
    struct bytes bytes = file_read(path, "the file", (size_t)entry.stamp.size);
    files_add(survey, (struct output){.name = name, .bytes = bytes, .source = source});
    return true;
}

struct strings files_matching(const struct survey *survey, const char *patterns) {
    struct strings matches = {0}, each = text_split(patterns, "|");
    LIST_FOR_EACH(pattern, each) {
        const char *folder = text_concat(path_parent(*pattern), "/");
        struct strings names = {0};
        LIST_FOR_EACH(output, survey->outputs)
            if (text_after(output->name, folder) == path_name(output->name))
                strings_add(&names, path_name(output->name));
        names = places_matching(names, path_name(*pattern));
        LIST_FOR_EACH(name, names)
            strings_add(&matches, text_concat(folder, *name));
    }
    return matches;
}
