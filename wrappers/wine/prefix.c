#include "wrappers/wine/prefix.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/drive_c.h"
#include "wrappers/wine/drives.h"

#include <string.h>

enum { REGISTRY_LIMIT = 256 * MEBIBYTE };

#define REGISTRY_START "WINE REGISTRY Version 2\n#arch=win64\n"
#define GRAPHICS(driver) "\n[Software\\\\Wine\\\\Drivers]\n\"Graphics\"=\"" driver "\"\n"
#define PROVIDER(type, name)                                                                                           \
    "[Software\\\\Microsoft\\\\Cryptography\\\\Defaults\\\\Provider Types\\\\Type " type "]\n\"Name\"=\"" name "\"\n"  \
    "[Software\\\\Microsoft\\\\Cryptography\\\\Defaults\\\\Provider\\\\" name "]\n\"Image Path\"=\"rsaenh.dll\"\n"
#define COM_CLASS(id, library)                                                                                         \
    "[Software\\\\Classes\\\\CLSID\\\\{" id "}\\\\InprocServer32]\n@=\"" library "\"\n\"ThreadingModel\"=\"Both\"\n"

/* clang-format off */
/* cl hashes with these providers. It asks mlang for character sets by name, and its analyser may ask for XML
 * documents, readers, writers and schemas. mspdbsrv's clients need NTLM, which is MSV1_0, and the computer's name. */
static const char bare_registry[] = REGISTRY_START
    PROVIDER("001", "Microsoft Enhanced Cryptographic Provider v1.0") "\"Type\"=dword:00000001\n"
    PROVIDER("024", "Microsoft Enhanced RSA and AES Cryptographic Provider") "\"Type\"=dword:00000018\n"
    COM_CLASS("275C23E2-3747-11D0-9FEA-00AA003F8646", "mlang.dll")
    COM_CLASS("F6D90F11-9C73-11D3-B32E-00C04F990BB4", "msxml3.dll")
    COM_CLASS("F5078F32-C551-11D3-89B9-0000F81FE221", "msxml3.dll")
    COM_CLASS("88D96A05-F192-11D4-A65F-0040963251E5", "msxml6.dll")
    COM_CLASS("88D96A07-F192-11D4-A65F-0040963251E5", "msxml6.dll")
    COM_CLASS("88D96A0C-F192-11D4-A65F-0040963251E5", "msxml6.dll")
    COM_CLASS("88D96A0F-F192-11D4-A65F-0040963251E5", "msxml6.dll")
    "[System\\\\CurrentControlSet\\\\Control\\\\Lsa\\\\MSV1_0]\n"
    "[System\\\\CurrentControlSet\\\\Control\\\\ComputerName\\\\ActiveComputerName]\n\"ComputerName\"=\"WINE\"\n"
    "[System\\\\CurrentControlSet\\\\Control\\\\Session Manager\\\\Environment]\n"
    "\"ComSpec\"=\"C:\\\\windows\\\\system32\\\\cmd.exe\"\n"
    "\"OS\"=\"Windows_NT\"\n"
    "\"PATH\"=\"C:\\\\windows\\\\system32\"\n"
    "\"PATHEXT\"=\".com;.exe;.bat;.cmd\"\n"
    "\"PROCESSOR_ARCHITECTURE\"=\"AMD64\"\n"
    "\"windir\"=\"C:\\\\windows\"\n";
/* clang-format on */

/* Wine finds its other DLLs too, but only after it has searched the working directory and PATH for them. */
static const char usual_builtins[] =
    "advapi32.dll bcrypt.dll cmd.exe combase.dll crypt32.dll gdi32.dll imm32.dll kernel32.dll kernelbase.dll "
    "msvcrt.dll ole32.dll oleaut32.dll psapi.dll rpcrt4.dll rsaenh.dll sechost.dll shcore.dll shlwapi.dll "
    "ucrtbase.dll user32.dll version.dll win32u.dll zlib1.dll";

void wine_prefix_put(const char *path, struct bytes contents) {
    if (!contents.data || !os_write_file(path, contents, false))
        fail("cannot write %s for Wine: %s; free some space, or point TMPDIR at another directory", path, os_error());
}

void wine_prefix_copy_settings(const char *from, const char *to, const char *more) {
    const char *text = file_read_text(path_join(from, "user.reg"), "Wine's registry", REGISTRY_LIMIT);
    wine_prefix_put(path_join(to, "user.reg"), bytes_of_text(text_concat(text, more)));
}

/* Wine takes these two from the registry, whatever the environment says. */
static const char *temporary_key(const char *temporary) {
    struct bytes wide = encoding_to_utf16(temporary ? temporary : "C:\\windows\\temp");
    struct buffer quoted = {0};
    for (size_t at = 2; at < wide.size; at += 2)
        buffer_format(&quoted, "\\x%04x", (unsigned)bytes_number(wide, at, 2));
    return text_format("\n[Environment]\n\"TEMP\"=\"%s\"\n\"TMP\"=\"%s\"\n", buffer_text(&quoted),
                       buffer_text(&quoted));
}

struct strings wine_prefix_hide_fonts(const struct wine_session *session) {
    const char *path = path_join(session->directory, "fonts.conf");
    /* Without a cache folder fontconfig warns. With no font it writes nothing there. */
    wine_prefix_put(path, bytes_of_text("<fontconfig><cachedir prefix=\"xdg\">fontconfig</cachedir></fontconfig>\n"));
    return STRINGS(text_concat("FONTCONFIG_FILE=", path), "FONTCONFIG_SYSROOT");
}

bool wine_prefix_has_display(void) {
    return os_variable("DISPLAY") || os_variable("WAYLAND_DISPLAY");
}

/* Wine would try each driver, and Wayland's complains. Without a display a program's windows still work, unseen. A
 * tool's fail, since nothing would end its dialog. */
static const char *graphics_key(bool for_program) {
    if (for_program && os_variable("WAYLAND_DISPLAY"))
        return "";
    return for_program && !os_variable("DISPLAY") ? GRAPHICS("null") : GRAPHICS("x11");
}

static const char *system_folder(const struct wine_session *session) {
    return path_join(session->drive, "windows/system32");
}

/* Wine would take a missing file for its own program, but gives up at once on an empty one. */
static void disable(const struct wine_session *session, const char *program) {
    const char *path = path_join(system_folder(session), program);
    os_remove(path);
    wine_prefix_put(path, bytes_of_text(""));
}

void wine_prefix_make_bare(const struct wine_session *session, const char *builtins, const char *temporary) {
    const char *system = system_folder(session);
    directory_make(system);
    directory_make(path_join(path_parent(system), "temp"));
    disable(session, "wineboot.exe");
    struct strings names = text_split(builtins ? usual_builtins : "", " ");
    LIST_FOR_EACH(name, names)
        if (file_exists(path_join(builtins, *name)))
            wine_link(path_join(builtins, *name), path_join(system, *name));
    wine_prefix_put(path_join(session->prefix, "system.reg"), bytes_of_text(bare_registry));
    wine_prefix_put(
        path_join(session->prefix, "user.reg"),
        bytes_of_text(text_concat(REGISTRY_START WINE_AS_WINDOWS_10 GRAPHICS("x11"), temporary_key(temporary))));
}

/* Most of the registry is COM's, and reading it is most of what the server does for a short program. */
static void copy_machine_registry(const char *from, const char *to, bool without_classes) {
    static const char classes[] = "[Software\\\\Classes\\\\";
    struct bytes whole = os_map(from);
    FILE *copy = whole.data ? os_open(to, "wb") : NULL;
    bool is_written = copy != NULL, is_wanted = true;
    for (const char *line = whole.data, *end = line + whole.size, *next; is_written && line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        size_t size = (size_t)(next - line);
        if (*line == '[' && without_classes)
            is_wanted = size < strlen(classes) || memcmp(line, classes, strlen(classes)) != 0;
        is_written = !is_wanted || fwrite(line, 1, size, copy) == size;
    }
    if (!copy || fclose(copy) != 0 || !is_written)
        fail("cannot copy %s to %s: %s; free some space, or point TMPDIR at another directory", from, to, os_error());
    os_unmap(whole);
}

void wine_prefix_clone(const struct wine_session *session, const char *base, const char *temporary, bool light,
                       bool for_program) {
    const char *drive = session->drive;
    directory_make(drive);
    wine_link(drive, path_join(session->prefix, "drive_c"));
    struct strings names = directory_list(path_join(base, "drive_c"));
    LIST_FOR_EACH(name, names) {
        wine_link(text_format("%s/drive_c/%s", base, *name), path_join(drive, *name));
        if (directory_exists(path_join(drive, *name))) /* to Windows programs a linked folder is a reparse point */
            wine_drive_c_own(drive, *name);
    }
    wine_drive_c_own(drive, "windows/system32");
    os_remove(path_join(drive, "windows/temp"));
    directory_make(path_join(drive, "windows/temp"));
    directory_make(path_join(drive, "users"));
    wine_prefix_copy_settings(base, session->prefix, text_concat(temporary_key(temporary), graphics_key(for_program)));
    copy_machine_registry(path_join(base, "system.reg"), path_join(session->prefix, "system.reg"), light);
    if (light)
        disable(session, "services.exe");
    /* An update would copy all of Wine. */
    wine_prefix_put(path_join(session->prefix, ".update-timestamp"), bytes_of_text("disable\n"));
}

const char *wine_prefix_install(const struct wine_session *session, struct strings libraries, bool is_32_bit,
                                bool whole_runtime) {
    const char *wow = path_join(path_parent(system_folder(session)), "syswow64");
    const char *folder = is_32_bit && directory_exists(wow) ? wow : system_folder(session);
    wine_drive_c_own(session->drive, path_inside(folder, session->drive));
    static const char runtime[] = "concrt140 msvcp140 msvcp140_1 msvcp140_2 msvcp140_atomic_wait "
                                  "msvcp140_codecvt_ids vcomp140 vcruntime140 vcruntime140_1";
    struct strings names = text_split(whole_runtime ? runtime : "", " ");
    LIST_FOR_EACH(library, libraries) {
        const char *name = text_lower(path_name(*library));
        os_remove(path_join(folder, name));
        wine_link(*library, path_join(folder, name));
        strings_add_new(&names, path_with_suffix(name, ""));
    }
    return text_concat(strings_join(names, ","), "=n,b");
}
