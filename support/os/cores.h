/* Shares the processors among programs that know nothing of each other, with no server and no file to write. */
#pragma once

/* Claims up to `wanted` processors that no other caller with this file holds, until this process ends. Returns how many
 * it got. A claim is a lock on a byte past the end of the file, which is only read, so it reaches into any sandbox that
 * shows the file. */
unsigned os_claim_cores(const char *file, unsigned wanted);
