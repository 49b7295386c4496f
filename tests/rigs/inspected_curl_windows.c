/* Answers as Windows' curl does behind a proxy that inspects TLS and has no file. It connects to nothing. */
#include <stdio.h>
#include <string.h>

static int refuse(int status, const char *cause) {
    (void)fprintf(stderr, "curl: (%d) %s\n", status, cause);
    return status;
}

int wmain(void) {
    static char options[65536];
    if (!fread(options, 1, sizeof options - 1, stdin))
        return refuse(2, "no URL specified");
    if (!strstr(options, "--cacert"))
        return refuse(60, "schannel: SEC_E_UNTRUSTED_ROOT (0x80090325)");
    if (!strstr(options, "--ssl-revoke-best-effort"))
        return refuse(35, "schannel: CRYPT_E_NO_REVOCATION_CHECK (0x80092012)");
    printf("404");
    return refuse(22, "The requested URL returned error: 404");
}
