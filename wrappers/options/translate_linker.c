#include "wrappers/options/translate_linker.h"

#include "support/base/path.h"
#include "support/base/text.h"

struct reader {
    bool to_gnu, whole_archive;
    const char *pending; /* an option whose value is in the next piece */
    struct strings output;
    const char *reason;
    bool changed, refused, unknown;
};

static void keep(struct reader *reader, const char *piece) {
    STRINGS_ADD(&reader->output, "-Xlinker", piece);
}

static void read_unknown(struct reader *reader, const char *piece) {
    bool microsoft = option_find(&link_options, piece, NULL).option != NULL;
    if (reader->to_gnu) {
        keep(reader, microsoft && *piece == '/' ? text_concat("-Xlink=", piece) : piece);
        reader->changed |= microsoft;
    } else if (microsoft || *piece != '-') {
        strings_add(&reader->output,
                    reader->whole_archive && !microsoft ? text_concat("/WHOLEARCHIVE:", piece) : piece);
    } else {
        reader->reason = text_format("%s is an " OPTION_UNKNOWN, piece);
        reader->unknown = true;
    }
}

static void read_piece(struct reader *reader, const char *piece) {
    const char *word = reader->pending ? reader->pending : piece;
    struct option_match match = option_find(&gnu_link_options, word, reader->pending ? piece : NULL);
    reader->changed |= reader->pending != NULL;
    reader->pending = match.option && !match.value ? piece : NULL;
    if (!match.option) {
        read_unknown(reader, piece);
        return;
    }
    if (reader->pending)
        return;
    if (text_ends(word, "-whole-archive"))
        reader->whole_archive = !text_ends(word, "-no-whole-archive");
    if (reader->to_gnu && match.option->role != ROLE_NOT_WINDOWS) {
        keep(reader, word);
        if (match.words == 2)
            keep(reader, piece);
        return;
    }
    reader->changed = true;
    reader->refused |= !match.option->translation;
    if (text_equal(match.option->spelling, "--subsystem"))
        match.value = text_replace(match.value, ":", ",");
    if (match.option->translation)
        strings_extend(&reader->output, option_fill(match.option->translation, match.value, word));
    if (match.option->note && (!reader->refused || !match.option->translation))
        reader->reason = match.option->note;
}

static void read_argument(struct reader *reader, struct argument *argument, struct strings pieces) {
    *reader =
        (struct reader){.to_gnu = reader->to_gnu, .whole_archive = reader->whole_archive, .pending = reader->pending};
    LIST_FOR_EACH(piece, pieces)
        read_piece(reader, *piece);
    if (reader->refused)
        argument_refuse(argument, reader->reason);
    else if (!reader->output.count)
        argument_drop(argument, reader->reason ? reader->reason : "it is read together with its neighbour");
    else if (reader->changed || reader->pending || !reader->to_gnu)
        argument_translate(argument, reader->output, reader->reason);
    argument->warns = reader->unknown && !argument->by_setting;
}

static bool is_bare_word(const struct argument *argument) {
    return !argument->by_setting && argument->words.count == 1 && *argument->words.items[0] != '-';
}

void translate_linker_options(struct invocation *invocation, bool to_gnu) {
    if (invocation->mode != MODE_LINK)
        return;
    struct reader reader = {.to_gnu = to_gnu};
    LIST_FOR_EACH(argument, *invocation) {
        if (argument_is(argument, DIALECT_GNU, "-Wl,")) {
            read_argument(&reader, argument, text_split(argument->value, ","));
        } else if (argument_is(argument, DIALECT_GNU, "-Xlinker")) {
            read_argument(&reader, argument, STRINGS(argument->value));
        } else if (reader.pending && is_bare_word(argument)) { /* gcc hands it to ld, in its place */
            *argument = (struct argument){.words = argument->words,
                                          .value = "",
                                          .dialect = DIALECT_GNU,
                                          .role = ROLE_LINKER,
                                          .for_linker = invocation_compiles(invocation)};
            read_argument(&reader, argument, argument->words);
        } else if (reader.whole_archive && !to_gnu && argument->output.count == 1 &&
                   (argument->role == ROLE_INPUT || argument->role == ROLE_LIBRARY) &&
                   text_among(text_lower(path_suffix(argument->output.items[0])), ".lib .a .lo")) {
            argument_translate(argument, STRINGS(text_concat("/WHOLEARCHIVE:", argument->output.items[0])),
                               "it follows --whole-archive");
            argument->for_linker = invocation_compiles(invocation);
        }
    }
}
