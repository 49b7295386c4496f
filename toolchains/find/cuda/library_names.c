#include "toolchains/find/cuda/library_names.h"

#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 64, MOST_MENTIONS = 256 };

/* The shared libraries of NVIDIA's toolkits 8 to 13 and of cuDNN, in lower case. The driver's have no place here. */
static const char libraries[] =
    "cudart cublas cublaslt cufft cufftw curand cusolver cusolvermg cusparse cupti cufile cuinj cudnn cudnn_* npp* "
    "nvblas nvgraph nvjpeg nvjitlink nvfatbin nvrtc nvrtc-builtins";

/* The macros that give each library's suffix, best first. TensorFlow 1.13 has only TF_CUDA_VERSION; 1.14 adds one macro
 * for the maths libraries, and 2.3 one for each. From stream_executor's dso_loader.cc in each version. */
static const struct {
    const char *library, *macros;
} configured[] = {
    {"cudart", "TF_CUDART_VERSION TF_CUDA_VERSION"},
    {"cublas", "TF_CUBLAS_VERSION TF_CUDA_LIB_VERSION TF_CUDA_VERSION"},
    {"cufft", "TF_CUFFT_VERSION TF_CUDA_LIB_VERSION TF_CUDA_VERSION"},
    {"curand", "TF_CURAND_VERSION TF_CUDA_LIB_VERSION TF_CUDA_VERSION"},
    {"cusolver", "TF_CUSOLVER_VERSION TF_CUDA_LIB_VERSION TF_CUDA_VERSION"},
    {"cusparse", "TF_CUSPARSE_VERSION TF_CUDA_LIB_VERSION TF_CUDA_VERSION"},
    {"cupti", "TF_CUPTI_VERSION TF_CUDA_VERSION"},
    {"cudnn", "TF_CUDNN_VERSION"},
};

static const char digits[] = "0123456789";

static bool is_name_character(char c) {
    return (c >= '0' && c <= '9') || (text_lower_char(c) >= 'a' && text_lower_char(c) <= 'z') || c == '_' || c == '-' ||
           c == '.';
}

/* A DLL's suffix runs major and minor together, so 90 is 9.0 and 112 is 11.2, while 10 is a major alone. */
static void read_version(struct library_name *name) {
    size_t length = strspn(name->suffix, digits);
    name->major = (unsigned)strtoul(name->suffix, NULL, 10);
    name->minor = name->suffix[length] == '.' ? (int)strtoul(name->suffix + length + 1, NULL, 10) : -1;
    if (name->for_windows && name->major >= 50 && name->major < 1000) {
        name->minor = (int)(name->major % 10);
        name->major /= 10;
    }
}

struct library_name library_name_parse(const char *file) {
    struct library_name name = {.file = file, .for_windows = text_ends_any_case(file, ".dll")};
    size_t length = 0;
    while (length <= LONGEST_NAME && is_name_character(file[length]))
        length++;
    if (file[length] || length > LONGEST_NAME)
        return name;
    const char *library = NULL, *suffix = NULL;
    if (name.for_windows) {
        for (suffix = strchr(file, '_'); suffix && !strspn(suffix + 1, digits);)
            suffix = strchr(suffix + 1, '_');
        if (!suffix)
            return name;
        library = text_copy(file, (size_t)(suffix++ - file));
        if (text_ends(library, "64"))
            library = text_copy(library, strlen(library) - 2);
        length -= strlen(".dll");
    } else {
        if (!text_after(file, "lib") || !(suffix = strstr(file, ".so.")))
            return name;
        library = text_copy(file + 3, (size_t)(suffix - file) - 3);
        suffix += strlen(".so.");
    }
    name.stem = text_copy(file, (size_t)(suffix - file));
    name.suffix = text_copy(suffix, length - strlen(name.stem));
    size_t first_number = strspn(name.suffix, digits);
    if (!first_number || first_number > 4 || name.suffix[strspn(name.suffix, "0123456789._")] ||
        !text_matches_any(text_lower(library), libraries))
        return name;
    name.library = text_lower(library);
    read_version(&name);
    return name;
}

bool library_name_is_kin(struct library_name a, struct library_name b) {
    return a.library && b.library && text_equal_any_case(a.stem, b.stem);
}

bool library_name_is_cudnn(struct library_name name) {
    return name.library && text_after(name.library, "cudnn");
}

const char *library_name_for_release(struct library_name name, const char *release) {
    if (!name.for_windows)
        return text_concat(name.stem, release);
    return text_format("%s%s%s.dll", name.stem, text_replace(release, ".", ""),
                       text_ends(name.suffix, "_0") ? "_0" : "");
}

const char *library_name_of_cudnn(bool for_windows, unsigned major) {
    return text_format(for_windows ? "cudnn64_%u.dll" : "libcudnn.so.%u", major);
}

struct library_names library_names_in(const char *folder) {
    struct strings files = os_list(folder);
    struct library_names names = {0};
    LIST_FOR_EACH(file, files) {
        struct library_name name = library_name_parse(*file);
        if (name.library)
            LIST_ADD(&names, name);
    }
    return names;
}

/* The run of name characters around `at`, each `width` bytes wide. Empty if it is too long for a name. */
static void word_around(struct bytes program, size_t at, size_t width, char word[LONGEST_NAME + 1]) {
    size_t start = at, length = 0;
    while (start >= width && at - start <= LONGEST_NAME * width && bytes_number(program, start - width, width) < 128 &&
           is_name_character(program.data[start - width]))
        start -= width;
    for (uint64_t c; (c = bytes_number(program, start + length * width, width)) < 128 && is_name_character((char)c);) {
        if (length == LONGEST_NAME) {
            length = 0;
            break;
        }
        word[length++] = (char)c;
    }
    word[length] = 0;
}

static bool is_spelled_at(struct bytes program, size_t at, size_t width, const char *text) {
    for (; *text; text++, at += width)
        if (bytes_number(program, at, width) != (uint64_t)*text)
            return false;
    return true;
}

struct strings library_names_mentioned(struct bytes program) {
    struct strings names = {0};
    for (size_t at = 0; at < program.size && names.count < MOST_MENTIONS; at++) {
        const char *dot = memchr(program.data + at, '.', program.size - at);
        if (!dot)
            break;
        at = (size_t)(dot - program.data);
        size_t width = bytes_number(program, at + 1, 1) ? 1 : 2;
        if (!is_spelled_at(program, at, width, ".dll") && !is_spelled_at(program, at, width, ".so."))
            continue;
        char word[LONGEST_NAME + 1];
        word_around(program, at, width, word);
        if (!strings_contain(names, word) && library_name_parse(word).library)
            strings_add(&names, text_copy(word, strlen(word)));
    }
    return names;
}

struct strings library_names_configured(const char *config) {
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(configured); i++) {
        struct strings macros = text_split(configured[i].macros, " ");
        const char *suffix = NULL;
        for (size_t m = 0; m < macros.count && !(suffix && *suffix); m++)
            suffix = macros_word(config, macros.items[m]);
        if (!suffix)
            continue;
        const char *name = text_after(suffix, "64_") ? text_format("%s%s.dll", configured[i].library, suffix)
                                                     : text_format("lib%s.so.%s", configured[i].library, suffix);
        if (library_name_parse(name).library)
            strings_add(&names, name);
    }
    return names;
}
