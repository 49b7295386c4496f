#include "wrappers/options/linker_pieces.h"

#include "support/base/path.h"
#include "support/base/text.h"

struct reader {
    bool is_whole;
    const char *pending; /* an option whose value is the next word */
};

static void read_word(struct reader *reader, const char *word, struct arguments *pieces) {
    struct strings words = reader->pending ? STRINGS(reader->pending, word) : STRINGS(word);
    struct option_match match = option_find(&gnu_link_options, words.items[0], reader->pending ? word : NULL);
    reader->pending = match.option && !match.value ? word : NULL;
    if (reader->pending)
        return;
    struct argument piece = {.words = words, .value = word, .dialect = DIALECT_GNU_LINK, .role = ROLE_UNKNOWN};
    if (match.option && text_ends(word, "-whole-archive"))
        reader->is_whole = !text_ends(word, "-no-whole-archive");
    if (!match.option && ((match = option_find(&link_options, word, NULL)).option || *word != '-')) {
        piece.dialect = DIALECT_LINK;
        piece.role = ROLE_INPUT;
    }
    if (match.option) {
        piece.option = match.option;
        piece.role = match.option->role;
        piece.value =
            text_equal(match.option->spelling, "--subsystem") ? text_replace(match.value, ":", ",") : match.value;
    }
    piece.is_piece = true;
    piece.is_whole = reader->is_whole;
    LIST_ADD(pieces, piece);
}

static void read_argument(struct reader *reader, struct argument *argument, struct strings words) {
    struct arguments *pieces = arena_allocate(sizeof *pieces);
    argument->is_joined = reader->pending;
    LIST_FOR_EACH(word, words) {
        read_word(reader, *word, pieces);
        argument->is_joined |= reader->pending != NULL;
    }
    argument->pieces = pieces;
}

void linker_pieces_read(struct invocation *invocation) {
    struct arguments arguments = invocation_arguments(invocation);
    struct reader reader = {0};
    bool has_pieces = false;
    LIST_FOR_EACH(argument, arguments) {
        if (argument_is(argument, DIALECT_GNU, "-Wl,")) {
            read_argument(&reader, argument, text_split(argument->value, ","));
        } else if (argument_is(argument, DIALECT_GNU, "-Xlinker")) {
            read_argument(&reader, argument, STRINGS(argument->value));
        } else if (reader.pending && !argument->ruling && argument->words.count == 1 &&
                   **argument->words.items != '-') {
            /* gcc hands it to ld, in its place. */
            *argument = (struct argument){.words = argument->words,
                                          .value = "",
                                          .dialect = DIALECT_GNU,
                                          .role = ROLE_LINKER,
                                          .for_linker = invocation_compiles(invocation)};
            read_argument(&reader, argument, argument->words);
        } else {
            argument->is_whole = reader.is_whole;
        }
        has_pieces |= argument->pieces != NULL;
    }
    if (has_pieces)
        invocation_set(invocation, arguments);
}

static bool suits_ld(const struct argument *piece) {
    if (piece->role == ROLE_INPUT)
        return !text_ends_any_case(piece->value, ".lib");
    return piece->dialect == DIALECT_GNU_LINK && piece->role != ROLE_NOT_WINDOWS;
}

struct verdict linker_pieces_verdict(const struct judge *judge, const struct argument *argument) {
    struct verdict verdict = verdict_pass(argument);
    bool stays = judge->to_gnu && !argument->is_joined && argument->pieces->count;
    LIST_FOR_EACH(piece, *argument->pieces)
        stays = stays && suits_ld(piece);
    verdict.parts = stays ? NULL : argument->pieces;
    return verdict;
}

struct verdict linker_piece_verdict(const struct judge *judge, const struct argument *piece) {
    const char *word = piece->words.items[0];
    if (piece->dialect == DIALECT_GNU_LINK && piece->option && (!judge->to_gnu || !suits_ld(piece)))
        return verdict_of_row(piece);
    if (judge->to_gnu) {
        struct strings words = {0};
        strings_add_each(&words, "-Xlinker",
                         piece->option && *word == '/' ? STRINGS(text_concat("-Xlink=", word)) : piece->words);
        return verdict_translate(piece, words, NULL);
    }
    if (piece->role == ROLE_UNKNOWN)
        return verdict_ignore(text_format("%s is an " OPTION_UNKNOWN, word));
    return piece->is_whole ? linker_whole_archive(piece, verdict_pass(piece)) : verdict_pass(piece);
}

struct verdict linker_whole_archive(const struct argument *argument, struct verdict plain) {
    bool is_file = argument->role == ROLE_INPUT || argument_is(argument, DIALECT_GNU, "-l");
    if (!is_file || plain.words.count != 1 || !text_among(text_lower(path_suffix(*plain.words.items)), ".lib .a .lo"))
        return plain;
    return verdict_produce(argument, &link_options, STRINGS(text_concat("/WHOLEARCHIVE:", *plain.words.items)),
                           argument->is_piece ? NULL : "it follows --whole-archive");
}
