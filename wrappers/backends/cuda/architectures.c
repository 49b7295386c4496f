#include "wrappers/backends/cuda/architectures.h"

#include "support/base/text.h"

enum { OLDEST = 10, NEWEST = 999, MOST_DIGITS = 4 };

/* The first architecture and the first toolkit that have each variant. */
static const struct variant {
    char letter;
    unsigned first;
    const char *cuda;
} variants[] = {{'a', 90, "12.0"}, {'f', 100, "12.9"}};

static const struct variant *find_variant(char letter) {
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (variants[i].letter == letter)
            return &variants[i];
    return NULL;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Reads "75" or "7.5", and returns the rest. */
static const char *read_number(const char *text, unsigned *number) {
    *number = 0;
    for (int digits = 0; is_digit(*text) && digits < MOST_DIGITS; digits++)
        *number = *number * 10 + (unsigned)(*text++ - '0');
    if (text[0] != '.' || !is_digit(text[1]))
        return text;
    *number = *number * 10 + (unsigned)(text[1] - '0');
    return text + 2;
}

bool architecture_parse(const char *text, struct architecture *architecture) {
    const char *name = text_lower(text);
    const char *real = text_after(name, "sm_"), *virtual = text_after(name, "compute_");
    *architecture = (struct architecture){.machine_code = true, .ptx = virtual != NULL};
    if (real || virtual)
        name = real ? real : virtual;
    const char *rest = read_number(name, &architecture->number);
    if (find_variant(*rest))
        architecture->variant = *rest++;
    if (text_equal(rest, "+ptx"))
        architecture->ptx = true;
    else if (*rest)
        return false;
    return architecture->number >= OLDEST && architecture->number <= NEWEST;
}

const char *architecture_real_name(struct architecture architecture) {
    return text_format("sm_%u%.1s", architecture.number, (char[]){architecture.variant, 0});
}

const char *architecture_virtual_name(struct architecture architecture) {
    /* sm_21 is the one GPU that has no virtual architecture of its own. */
    unsigned number = architecture.number == 21 ? 20 : architecture.number;
    return text_format("compute_%u%.1s", number, (char[]){architecture.variant, 0});
}

struct architectures architectures_parse(const char *text, const char *origin) {
    struct architectures list = {0};
    struct strings names = text_split(text, ",; \t\r\n\"'");
    LIST_FOR_EACH(name, names) {
        struct architecture architecture;
        if (text_equal_any_case(*name, "native"))
            list.native = true;
        else if (architecture_parse(*name, &architecture))
            architectures_add(&list, architecture);
        else
            fail("%s: '%s' is not a GPU architecture; write it like 7.5, sm_90a, compute_80 or native", origin, *name);
    }
    return list;
}

static int rank(struct architecture architecture) {
    return (int)architecture.number * 256 + architecture.variant;
}

void architectures_add(struct architectures *list, struct architecture architecture) {
    size_t place = 0;
    while (place < list->count && rank(list->items[place]) < rank(architecture))
        place++;
    if (place < list->count && rank(list->items[place]) == rank(architecture)) {
        list->items[place].machine_code |= architecture.machine_code;
        list->items[place].ptx |= architecture.ptx;
        return;
    }
    LIST_INSERT(list, place, architecture);
}

bool architectures_empty(struct architectures list) {
    return list.count == 0 && !list.native;
}

const char *architectures_format(struct architectures list) {
    struct strings names = {0};
    LIST_FOR_EACH(each, list) {
        const char *name = architecture_real_name(*each);
        strings_add(&names, each->ptx ? text_replace(name, "sm_", "compute_") : name);
    }
    if (list.native)
        strings_add(&names, "native");
    return strings_join(names, ",");
}

void architectures_choose_ptx(struct architectures *list, const char *setting) {
    struct architecture *newest = NULL;
    LIST_FOR_EACH(each, *list) {
        if (each->ptx)
            return;
        /* A variant's PTX runs on no later generation, so a plain architecture serves better. */
        if (!newest || !each->variant || newest->variant)
            newest = each;
    }
    LIST_FOR_EACH(each, *list)
        each->ptx = text_equal(setting, "each") || (text_equal(setting, "newest") && each == newest);
}

static bool is_available(struct architecture architecture, const char *available, const char *version) {
    const struct variant *variant = find_variant(architecture.variant);
    if (variant && (architecture.number < variant->first || text_compare_versions(version, variant->cuda) < 0))
        return false;
    return text_among(text_format("%u", architecture.number), available);
}

const char *architectures_lacking(struct architectures list, const char *available, const char *version) {
    if (!available || !*available)
        return NULL;
    LIST_FOR_EACH(each, list) {
        if (!is_available(*each, available, version))
            return text_format("the nvcc of CUDA %s cannot compile for %s; it has sm_%s", version,
                               architecture_real_name(*each), strings_join(text_split(available, " "), ", sm_"));
    }
    return NULL;
}

struct architecture architectures_source_of(struct architectures list, struct architecture wanted) {
    LIST_FOR_EACH(each, list)
        if (list.shares_ptx && !wanted.variant && !each->variant && each->number / 10 == wanted.number / 10)
            return *each;
    return wanted;
}

struct strings architectures_sharing_notes(struct architectures list) {
    struct strings notes = {0};
    LIST_FOR_EACH(each, list) {
        unsigned source = architectures_source_of(list, *each).number;
        if (source != each->number)
            strings_add(&notes, text_format("share_ptx = family: sm_%u is compiled with __CUDA_ARCH__ = %u0, and loses "
                                            "any code for later architectures",
                                            each->number, source));
    }
    return notes;
}

struct strings architectures_nvcc_flags(struct architectures list) {
    struct strings flags = {0};
    LIST_FOR_EACH(each, list) {
        const char *virtual = architecture_virtual_name(architectures_source_of(list, *each));
        if (each->machine_code)
            strings_add(&flags, text_format("-gencode=arch=%s,code=%s", virtual, architecture_real_name(*each)));
        if (each->ptx)
            strings_add_new(&flags, text_format("-gencode=arch=%s,code=%s", virtual, virtual));
    }
    if (list.native)
        strings_add(&flags, "-arch=native");
    return flags;
}
