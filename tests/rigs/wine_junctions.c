/* Gives Wine 8 and 10 the directory junctions that bazel.exe needs, as Unix symbolic links. Loaded through LD_PRELOAD.
 *
 * When Wine opens ntdll.so, six entries of its system call table are swapped for the hooks below.
 * Limits: x86-64 only, and a junction's target must be ASCII. */
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Wine's Linux half has taken Linux's calling convention since Wine 9. */
#if defined WINE_VERSION && WINE_VERSION >= 9
#define NTAPI
#else
#define NTAPI __attribute__((ms_abi))
#endif
#define MOUNT_POINT_TAG 0xA0000003U
#define STATUS_BUFFER_OVERFLOW 0x80000005U
#define STATUS_DIRECTORY_NOT_EMPTY 0xC0000101U
#define STATUS_NOT_A_REPARSE_POINT 0xC0000275U
#define NT_PREFIX "\\??\\"
#define DRIVES "/dosdevices/"

enum { PATH_SIZE = 4096, HANDLE_COUNT = 65536, NT_PREFIX_LENGTH = sizeof NT_PREFIX - 1 };
enum { ACCESS_DELETE = 0x10000, ATTRIBUTE_REPARSE_POINT = 0x400, DISPOSITION_OPEN = 1, CASE_INSENSITIVE = 0x40 };
enum { OPEN_NON_DIRECTORY = 0x40, OPEN_DELETE_ON_CLOSE = 0x1000, OPEN_BACKUP = 0x4000, OPEN_REPARSE = 0x200000 };
enum { INFO_BASIC = 4, INFO_DISPOSITION = 13, INFO_ALL = 18, INFO_ATTRIBUTE_TAG = 35, INFO_STAT = 68 };
enum { STAT_ATTRIBUTES_OFFSET = 56 };
enum { SET_REPARSE_POINT = 0x900a4, GET_REPARSE_POINT = 0x900a8 };

struct nt_string {
    uint16_t bytes, capacity;
    uint16_t *text;
};

struct nt_object {
    uint32_t size;
    void *root;
    struct nt_string *name;
    uint32_t flags;
    void *security, *quality;
};

struct nt_result {
    uint64_t status, information;
};

struct basic_info {
    int64_t times[4];
    uint32_t attributes;
};

struct attribute_tag_info {
    uint32_t attributes, tag;
};

struct mount_point {
    uint32_t tag;
    uint16_t data_bytes, reserved;
    uint16_t target_offset, target_bytes, print_offset, print_bytes;
    uint16_t text[];
};

static uint32_t(NTAPI *real_control)(void *, void *, void *, void *, struct nt_result *, uint32_t, void *, uint32_t,
                                     void *, uint32_t);
static uint32_t(NTAPI *real_create)(void **, uint32_t, struct nt_object *, struct nt_result *, void *, uint32_t,
                                    uint32_t, uint32_t, uint32_t, void *, uint32_t);
static uint32_t(NTAPI *real_query)(void *, struct nt_result *, void *, uint32_t, int);
static uint32_t(NTAPI *real_set)(void *, struct nt_result *, void *, uint32_t, int);
static uint32_t(NTAPI *real_close)(void *);
static uint32_t(NTAPI *real_unix_path)(struct nt_object *, char *, uint32_t *, uint32_t);
static void *real_open;

/* Wine follows links when it opens a file, so the unresolved path of each handle is kept here. */
static char *handle_paths[HANDLE_COUNT];

static char **path_slot(const void *handle) {
    return &handle_paths[((uintptr_t)handle / 4) % HANDLE_COUNT];
}

/* Null for a handle that cannot be a junction's, such as the negative ones that stand for the process itself. */
static const char *path_of(const void *handle) {
    return (intptr_t)handle > 0 ? *path_slot(handle) : NULL;
}

static void remember(const void *handle, const char *path) {
    if ((intptr_t)handle > 0) {
        free(*path_slot(handle));
        *path_slot(handle) = path ? strdup(path) : NULL;
    }
}

static bool is_link(const char *path) {
    struct stat status;
    return path && lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static bool unix_path(struct nt_object *object, char path[PATH_SIZE]) {
    uint32_t capacity = PATH_SIZE;
    return object && real_unix_path(object, path, &capacity, DISPOSITION_OPEN) == 0;
}

/* The path by which `object` could be a junction. A drive's root is a link too, but is none. */
static bool junction_path(struct nt_object *object, char path[PATH_SIZE]) {
    if (!unix_path(object, path)) {
        return false;
    }
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        path[--length] = '\0';
    }
    return length > 0 && path[length - 1] != ':';
}

static uint32_t succeed(struct nt_result *result, uint64_t information) {
    *result = (struct nt_result){.information = information};
    return 0;
}

static uint32_t NTAPI hook_create(void **handle, uint32_t access, struct nt_object *object, struct nt_result *result,
                                  void *size, uint32_t attributes, uint32_t sharing, uint32_t disposition,
                                  uint32_t options, void *extended, uint32_t extended_size) {
    char path[PATH_SIZE];
    /* Wine 8 does not pass OPEN_REPARSE down; backup intent is what marks a directory's handle. */
    bool tracked =
        ((options & (OPEN_REPARSE | OPEN_BACKUP)) || (access & ACCESS_DELETE)) && junction_path(object, path);
    /* Wine would delete the link's target, so it gets an empty directory to delete instead. */
    if (tracked && (options & OPEN_DELETE_ON_CLOSE) && !(options & OPEN_NON_DIRECTORY) && is_link(path)) {
        unlink(path);
        mkdir(path, S_IRWXU);
    }
    uint32_t status = real_create(handle, access, object, result, size, attributes, sharing, disposition, options,
                                  extended, extended_size);
    if (status == 0) {
        remember(*handle, tracked ? path : NULL);
    }
    return status;
}

static uint32_t NTAPI hook_open(void **handle, uint32_t access, struct nt_object *object, struct nt_result *result,
                                uint32_t sharing, uint32_t options) {
    return hook_create(handle, access, object, result, NULL, 0, sharing, DISPOSITION_OPEN, options, NULL, 0);
}

static uint32_t NTAPI hook_close(void *handle) {
    remember(handle, NULL);
    return real_close(handle);
}

static uint32_t NTAPI hook_query(void *handle, struct nt_result *result, void *info, uint32_t size, int kind) {
    uint32_t status = real_query(handle, result, info, size, kind);
    if ((status != 0 && status != STATUS_BUFFER_OVERFLOW) || !is_link(path_of(handle))) {
        return status;
    }
    if (kind == INFO_BASIC || kind == INFO_ALL) {
        struct basic_info *basic = info;
        basic->attributes |= ATTRIBUTE_REPARSE_POINT;
    } else if (kind == INFO_ATTRIBUTE_TAG || kind == INFO_STAT) {
        struct attribute_tag_info *tagged = (void *)((char *)info + (kind == INFO_STAT ? STAT_ATTRIBUTES_OFFSET : 0));
        tagged->attributes |= ATTRIBUTE_REPARSE_POINT;
        tagged->tag = MOUNT_POINT_TAG;
    }
    return status;
}

static uint32_t NTAPI hook_set(void *handle, struct nt_result *result, void *info, uint32_t size, int kind) {
    const char *path = path_of(handle);
    if (kind != INFO_DISPOSITION || !is_link(path)) {
        return real_set(handle, result, info, size, kind);
    }
    unlink(path);
    return succeed(result, 0);
}

/* Spells \??\C:\x as PREFIX/dosdevices/c:/x, which Wine does only for files that exist. */
static void missing_target_path(const struct nt_string *name, char path[PATH_SIZE]) {
    int drive = name->text[NT_PREFIX_LENGTH] | ('a' - 'A');
    int length = snprintf(path, PATH_SIZE, "%s" DRIVES "%c", getenv("WINEPREFIX"), drive);
    for (int i = NT_PREFIX_LENGTH + 1; i < name->bytes / 2 && length < PATH_SIZE - 1; i++) {
        path[length++] = (char)(name->text[i] == '\\' ? '/' : name->text[i]);
        path[length] = '\0';
    }
}

static uint32_t set_junction(const char *path, struct mount_point *point, struct nt_result *result) {
    struct nt_string name = {point->target_bytes, point->target_bytes, point->text + (point->target_offset / 2)};
    struct nt_object object = {.size = sizeof object, .name = &name, .flags = CASE_INSENSITIVE};
    char target[PATH_SIZE];
    if (!unix_path(&object, target)) {
        missing_target_path(&name, target);
    }
    return rmdir(path) == 0 && symlink(target, path) == 0 ? succeed(result, 0) : STATUS_DIRECTORY_NOT_EMPTY;
}

/* Writes `text` in UTF-16 with backslashes and a terminator. Returns its size in bytes, without the terminator. */
static uint16_t widen(uint16_t *wide, const char *text) {
    size_t length = strlen(text);
    for (size_t i = 0; i <= length; i++) {
        wide[i] = (unsigned char)(text[i] == '/' ? '\\' : text[i]);
    }
    return (uint16_t)(length * 2);
}

static uint32_t get_junction(const char *path, struct mount_point *point, struct nt_result *result) {
    char target[PATH_SIZE] = "";
    const char *drives = path && readlink(path, target, PATH_SIZE - 1) > 0 ? strstr(target, DRIVES) : NULL;
    if (!drives) {
        return STATUS_NOT_A_REPARSE_POINT;
    }
    const char *name = drives + strlen(DRIVES);
    *point = (struct mount_point){.tag = MOUNT_POINT_TAG};
    point->target_bytes = widen(point->text, NT_PREFIX);
    point->target_bytes += widen(point->text + NT_PREFIX_LENGTH, name);
    point->print_offset = (uint16_t)(point->target_bytes + 2);
    point->print_bytes = widen(point->text + (point->print_offset / 2), name);
    size_t size = sizeof *point + point->print_offset + point->print_bytes + 2;
    point->data_bytes = (uint16_t)(size - offsetof(struct mount_point, target_offset));
    return succeed(result, size);
}

static uint32_t NTAPI hook_control(void *handle, void *event, void *routine, void *context, struct nt_result *result,
                                   uint32_t code, void *input, uint32_t input_size, void *output,
                                   uint32_t output_size) {
    const char *path = path_of(handle);
    if (code == SET_REPARSE_POINT && path) {
        return set_junction(path, input, result);
    }
    if (code == GET_REPARSE_POINT) {
        return get_junction(path, output, result);
    }
    return real_control(handle, event, routine, context, result, code, input, input_size, output, output_size);
}

static void swap_entries(uintptr_t start, uintptr_t end) {
    const struct {
        void *real, *hook;
    } swaps[] = {
        {real_control, hook_control}, {real_create, hook_create}, {real_open, hook_open},
        {real_query, hook_query},     {real_set, hook_set},       {real_close, hook_close},
    };
    uintptr_t page = start - (start % (uintptr_t)getpagesize());
    void **slots = (void **)page; /* NOLINT(performance-no-int-to-ptr): ELF gives addresses as integers */
    mprotect((void *)slots, end - page, PROT_READ | PROT_WRITE);
    for (size_t slot = (start - page) / sizeof *slots; slot < (end - page) / sizeof *slots; slot++) {
        for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++) {
            if (slots[slot] == swaps[i].real) {
                slots[slot] = swaps[i].hook;
            }
        }
    }
}

/* The table is not exported, but lies in the segment that turns read-only after relocation. */
static int patch_ntdll(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    (void)context;
    if (!strstr(module->dlpi_name, "/ntdll.so")) {
        return 0;
    }
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_GNU_RELRO) {
            uintptr_t start = module->dlpi_addr + segment->p_vaddr;
            swap_entries(start, start + segment->p_memsz);
        }
    }
    return 1;
}

void *dlopen(const char *file, int mode) {
    void *(*real_dlopen)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    void *module = real_dlopen(file, mode);
    if (module && file && !real_control && strstr(file, "ntdll.so")) {
        real_control = dlsym(module, "NtFsControlFile");
        real_create = dlsym(module, "NtCreateFile");
        real_open = dlsym(module, "NtOpenFile");
        real_query = dlsym(module, "NtQueryInformationFile");
        real_set = dlsym(module, "NtSetInformationFile");
        real_close = dlsym(module, "NtClose");
        real_unix_path = dlsym(module, "wine_nt_to_unix_file_name");
        dl_iterate_phdr(patch_ntdll, NULL);
    }
    return module;
}
