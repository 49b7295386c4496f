#include "toolchains/fetch/curl.h"

#include "support/base/capture.h"
#include "support/base/fail.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

#define CERTIFICATE_FIX                                                                                                \
    "; add your proxy's certificate to the system's, or set CURL_CA_BUNDLE to a PEM file that has it"

enum { LOG_MILLISECONDS = 10000 };

/* curl's exit codes. */
enum {
    FAILED_PROTOCOL = 1,
    FAILED_OPTION = 2,
    FAILED_URL = 3,
    FAILED_HTTP = 22,
    FAILED_WRITE = 23,
    FAILED_RANGE = 33,
    FAILED_HANDSHAKE = 35,
    FAILED_RESUME = 36,
    FAILED_FILE = 37,
    FAILED_CERTIFICATE = 60,
    FAILED_AUTHORITIES = 77,
};

struct watcher {
    struct transfers transfers;
    struct buffer out, err;
    uint64_t logged; /* when the progress last went to a log */
};

const char *system_program(const char *name, const char *fix) {
    const char *windows = OS_IS_WINDOWS ? os_variable("SystemRoot") : NULL;
    const char *shipped = windows ? path_normalize(text_format("%s/System32/%s.exe", windows, name)) : NULL;
    const char *program = file_exists(shipped) ? shipped : file_find_program(name);
    if (!program)
        fail("`fetch` needs the program %s, which is not on PATH; %s", name, fix);
    return program;
}

const char *size_text(uint64_t size) {
    if (size < 1000000)
        return text_format("%u kB", (unsigned)((size + 999) / 1000));
    return size < 1000000000 ? text_format("%.1f MB", (double)size / 1e6) : text_format("%.2f GB", (double)size / 1e9);
}

/* A password may itself hold / and @, so all up to the last @ counts as one. */
const char *without_secrets(const char *text) {
    const char *end = strrchr(text, '@'), *scheme = strstr(text, "://");
    if (end)
        text = text_format("%.*s***%s", scheme && scheme < end ? (int)(scheme - text + 3) : 0, text, end);
    return strchr(text, '?') ? text_concat(text_copy(text, strcspn(text, "?")), "?***") : text;
}

/* Windows' curl ignores CURL_CA_BUNDLE. It also wants proof that a certificate is not revoked, which an inspecting
 * proxy cannot give; with the option, it refuses only those that are known to be, as Git and the browsers do. */
static struct strings options_for(const char *url, unsigned stall) {
    const char *seconds = text_format("%u", stall), *bundle = os_variable("CURL_CA_BUNDLE");
    struct strings options =
        STRINGS("--fail", "--location", "--globoff", "--netrc-optional", "--proxy-anyauth", "--proto",
                "=https,http,file", "--proto-redir", text_after_any_case(url, "https:") ? "=https" : "=https,http",
                "--connect-timeout", seconds, "--speed-time", seconds, "--speed-limit", "1", "--url", url);
    if (bundle)
        STRINGS_ADD(&options, "--cacert", path_native(path_absolute(text_unquote(bundle))));
    if (OS_IS_WINDOWS)
        strings_add(&options, "--ssl-revoke-best-effort");
    return options;
}

/* The options go through curl's input, where other users cannot read a password, and any number of them fits. A .curlrc
 * is left out: it could switch off the checks of certificates. */
static struct os_command command_for(struct strings options) {
    struct buffer text = {0};
    LIST_FOR_EACH(word, options) {
        const char *escaped = text_replace(text_escape(*word, "\\\""), "\n", "\\n");
        buffer_format(&text, text_after(*word, "--") ? "\n%s" : " \"%s\"", escaped);
    }
    buffer_add_char(&text, '\n');
    return (struct os_command){.argv = STRINGS(system_program("curl", "install curl"), "--disable", "--config", "-"),
                               .input = buffer_bytes(&text)};
}

static struct strings options_to_save(struct transfer transfer, unsigned stall) {
    struct strings options = options_for(transfer.url, stall);
    STRINGS_ADD(&options, "--continue-at", "-", "--output", path_name(transfer.path));
    return options;
}

/* curl redraws its own meter about once a second, which serves as the clock for ours. */
static void watch(void *context, enum os_stream stream, struct bytes piece) {
    struct watcher *watcher = context;
    buffer_add(stream == OS_STDOUT ? &watcher->out : &watcher->err, piece.data, piece.size);
    uint64_t done = 0, total = 0;
    LIST_FOR_EACH(transfer, watcher->transfers) {
        done += os_stat(transfer->path).size;
        total += transfer->size;
    }
    if (!total)
        return;
    const char *line = text_format("  %s of %s", size_text(done), size_text(total));
    progress_show("%s", line);
    if (os_is_terminal(OS_STDERR) || os_milliseconds() - watcher->logged < LOG_MILLISECONDS)
        return;
    line = text_concat(line, "\n");
    os_write(OS_STDERR, line, strlen(line));
    watcher->logged = os_milliseconds();
}

/* It runs in the files' folder, since not every curl for Windows reads a path beyond ASCII. */
static int run(struct strings options, struct watcher *watcher) {
    struct os_command command = command_for(options);
    command.directory = path_parent(watcher->transfers.items[0].path);
    command.on_output = watch;
    command.context = watcher;
    watcher->logged = os_milliseconds();
    struct os_result result = os_run(&command);
    if (!result.started)
        fail("cannot run %s: %s", path_native(command.argv.items[0]), os_error());
    progress_clear();
    return result.status;
}

static struct curl_result http_failure(long code) {
    const char *cause = text_format("the server answered %ld", code);
    if (code == 404 || code == 410)
        return (struct curl_result){CURL_ABSENT, text_concat(cause, "; check the version, and the mirror if any")};
    if (code == 408 || code == 429 || code >= 500)
        return (struct curl_result){CURL_INTERRUPTED, text_concat(cause, "; try again later")};
    return (struct curl_result){code == 416 ? CURL_CANNOT_RESUME : CURL_REFUSED,
                                text_concat(cause, "; check the proxy, and the credentials in .netrc")};
}

static struct curl_result failure(int status, const char *err, const char *path) {
    const char *start = strstr(err, "curl: ");
    const char *cause =
        start ? without_secrets(text_copy(start, strcspn(start, "\r\n"))) : text_format("curl ended with %d", status);
    switch (status) {
    case FAILED_OPTION:
        return (struct curl_result){CURL_REFUSED,
                                    text_concat(cause, "; check CURL_CA_BUNDLE, and that curl is 7.70 or later")};
    case FAILED_PROTOCOL:
    case FAILED_URL:
        return (struct curl_result){
            CURL_REFUSED, text_concat(cause, "; check the address. A redirect from HTTPS to HTTP is never followed")};
    case FAILED_WRITE:
        return (struct curl_result){CURL_REFUSED, text_format("%s; free some space in %s, or name another --cache",
                                                              cause, path_native(path_parent(path)))};
    case FAILED_RANGE:
    case FAILED_RESUME:
        return (struct curl_result){CURL_CANNOT_RESUME, text_concat(cause, "; run the command again")};
    case FAILED_FILE:
        return (struct curl_result){CURL_ABSENT, text_concat(cause, "; check the mirror")};
    case FAILED_CERTIFICATE:
    case FAILED_AUTHORITIES:
        return (struct curl_result){CURL_REFUSED, text_concat(cause, CERTIFICATE_FIX)};
    case FAILED_HANDSHAKE: /* a cut line, or on Windows a certificate */
        return (struct curl_result){CURL_INTERRUPTED, text_concat(cause, CERTIFICATE_FIX)};
    default:
        return (struct curl_result){CURL_INTERRUPTED,
                                    text_concat(cause, "; check the network and HTTPS_PROXY, then run it again")};
    }
}

struct curl_result curl_one(struct transfer transfer, unsigned stall) {
    struct watcher watcher = {0};
    LIST_ADD(&watcher.transfers, transfer);
    struct strings options = options_to_save(transfer, stall);
    STRINGS_ADD(&options, "--write-out", "%{http_code}");
    int status = run(options, &watcher);
    if (status == FAILED_HTTP)
        return http_failure(strtol(buffer_text(&watcher.out), NULL, 10));
    return status ? failure(status, buffer_text(&watcher.err), transfer.path) : (struct curl_result){CURL_DONE, NULL};
}

void curl_many(struct transfers transfers, unsigned stall) {
    struct strings options = STRINGS("--parallel", "--parallel-immediate", "--parallel-max", "6");
    LIST_FOR_EACH(transfer, transfers) {
        if (transfer != transfers.items)
            strings_add(&options, "--next");
        strings_extend(&options, options_to_save(*transfer, stall));
    }
    run(options, &(struct watcher){.transfers = transfers});
}

uint64_t curl_size(const char *url, unsigned stall) {
    struct strings options = options_for(url, stall);
    STRINGS_ADD(&options, "--silent", "--head");
    struct capture head = capture_command(command_for(options));
    struct strings lines = text_lines(head.succeeded ? head.out : "");
    uint64_t size = 0;
    LIST_FOR_EACH(line, lines)
        if (text_after_any_case(*line, "content-length:"))
            size = strtoull(strchr(*line, ':') + 1, NULL, 10);
    return size;
}
