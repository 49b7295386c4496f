#include "support/base/sha256.h"

#include "support/base/arena.h"
#include "support/os/os.h"

#include <stdbool.h>
#include <string.h>

enum { BLOCK_SIZE = 64, PIECE_SIZE = 1024 * BLOCK_SIZE };

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint32_t rotate(uint32_t word, unsigned bits) {
    return word >> bits | word << (32 - bits);
}

static void compress_portably(uint32_t state[8], const unsigned char *data, size_t blocks) {
    for (; blocks; blocks--) {
        uint32_t w[64];
        for (int i = 0; i < 16; i++, data += 4)
            w[i] = (uint32_t)data[0] << 24 | (uint32_t)data[1] << 16 | (uint32_t)data[2] << 8 | data[3];
        for (int i = 16; i < 64; i++)
            w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
                   (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
        uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
                 h = state[7];
        for (int i = 0; i < 64; i++) {
            uint32_t first =
                h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + round_constants[i] + w[i];
            uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
            h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
        }
        const uint32_t result[8] = {a, b, c, d, e, f, g, h};
        for (int i = 0; i < 8; i++)
            state[i] += result[i];
    }
}

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

/* `init` hashes hundreds of megabytes of compilers and headers; the SHA instructions do it several times faster. */
__attribute__((target("sha,sse4.1"))) static void compress_in_hardware(uint32_t state[8], const unsigned char *data,
                                                                       size_t blocks) {
    const __m128i big_endian = _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203);
    __m128i abef = _mm_set_epi32((int)state[0], (int)state[1], (int)state[4], (int)state[5]);
    __m128i cdgh = _mm_set_epi32((int)state[2], (int)state[3], (int)state[6], (int)state[7]);
    for (; blocks; blocks--, data += BLOCK_SIZE) {
        __m128i abef_before = abef, cdgh_before = cdgh, w[4];
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) {
            if (i < 4) {
                w[i] = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)data + i), big_endian);
            } else {
                __m128i last = w[(i + 3) % 4], early = _mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]);
                w[i % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(early, _mm_alignr_epi8(last, w[(i + 2) % 4], 4)), last);
            }
            __m128i input = _mm_add_epi32(w[i % 4], _mm_loadu_si128((const __m128i *)round_constants + i));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(input, 0x0E));
        }
        abef = _mm_add_epi32(abef, abef_before);
        cdgh = _mm_add_epi32(cdgh, cdgh_before);
    }
    uint32_t feba[4], hgdc[4];
    _mm_storeu_si128((__m128i *)feba, abef);
    _mm_storeu_si128((__m128i *)hgdc, cdgh);
    const uint32_t result[8] = {feba[3], feba[2], hgdc[3], hgdc[2], feba[1], feba[0], hgdc[1], hgdc[0]};
    memcpy(state, result, sizeof result);
}

static bool has_hardware(void) {
    static bool asked, answer;
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    if (!asked)
        answer = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_SHA);
    asked = true;
    return answer;
}
#endif

static void compress(uint32_t state[8], const unsigned char *data, size_t blocks) {
#ifdef __x86_64__
    /* In a virtual machine, asking the processor costs more than hashing a short text. */
    if (blocks > 64 && has_hardware()) {
        compress_in_hardware(state, data, blocks);
        return;
    }
#endif
    compress_portably(state, data, blocks);
}

static void start(uint32_t state[8]) {
    static const uint32_t initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    memcpy(state, initial, sizeof initial);
}

/* `bytes` are the last of `total`. */
static const char *finish(uint32_t state[8], struct bytes bytes, uint64_t total) {
    size_t rest = bytes.size % BLOCK_SIZE;
    compress(state, (const unsigned char *)bytes.data, bytes.size / BLOCK_SIZE);

    unsigned char tail[2 * BLOCK_SIZE] = {0};
    size_t tail_blocks = rest + 9 > BLOCK_SIZE ? 2 : 1;
    if (rest)
        memcpy(tail, bytes.data + bytes.size - rest, rest);
    tail[rest] = 0x80;
    for (size_t i = 0; i < 8; i++)
        tail[tail_blocks * BLOCK_SIZE - 1 - i] = (unsigned char)(total * 8 >> (8 * i));
    compress(state, tail, tail_blocks);

    char *digits = arena_allocate(65);
    for (unsigned i = 0; i < 64; i++)
        digits[i] = "0123456789abcdef"[state[i / 8] >> (28 - 4 * (i % 8)) & 15];
    return digits;
}

const char *sha256_of(struct bytes bytes) {
    uint32_t state[8];
    start(state);
    return finish(state, bytes, bytes.size);
}

const char *sha256_of_file(const char *path) {
    FILE *file = os_open(path, "rb");
    if (!file)
        return NULL;
    uint32_t state[8];
    start(state);
    char piece[PIECE_SIZE];
    uint64_t total = 0;
    size_t size;
    for (; (size = fread(piece, 1, sizeof piece, file)) == sizeof piece; total += size)
        compress(state, (const unsigned char *)piece, size / BLOCK_SIZE);
    bool is_whole = !ferror(file);
    (void)fclose(file);
    return is_whole ? finish(state, (struct bytes){piece, size}, total + size) : NULL;
}
