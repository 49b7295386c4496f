#include "wrappers/wine/ntlm.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/drives.h"

/* "NTLMSSP" in base 64: Wine only carries the tokens from one helper to the other. */
#define TOKEN "TlRMTVNTUAA="

/* Each request is a line that starts with two letters. The first row that matches gives the answer. */
static const struct {
    const char *request, *answer;
} dialogue[] = {
    {"YR ", "TT " TOKEN},                  /* the server's challenge */
    {"YR", "YR " TOKEN},                   /* the client's opening */
    {"TT", "KK " TOKEN},                   /* the client's response */
    {"KK", "AF user"},                     /* the server's verdict */
    {"GF", "GF 0x60088235"},               /* the flags: NTLM 2, with signing and sealing */
    {"GK", "GK AAAAAAAAAAAAAAAAAAAAAA=="}, /* the session key */
    {"", "OK"},
};

const char *wine_ntlm_offer(const char *directory) {
    const char *path = os_variable("PATH");
    wine_link(os_executable(), path_join(directory, WINE_NTLM_HELPER));
    return text_format("PATH=%s:%s", directory, path ? path : "/usr/bin:/bin");
}

int wine_ntlm_main(struct strings words) {
    if (strings_contain(words, "--version")) {
        print("Version 4.0.0\n");
        return 0;
    }
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        size_t row = 0;
        while (!text_after(line, dialogue[row].request))
            row++;
        print("%s\n", dialogue[row].answer);
    }
    return 0;
}
