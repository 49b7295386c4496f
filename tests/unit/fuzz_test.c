#include "tests/unit/unit.h"

#include "support/base/arena.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "tests/fuzz/targets.h"

UNIT_TEST(every_target_survives_its_seeds_and_their_beginnings) {
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
        const char *folder = path_join("tests/fuzz/seeds", target->name);
        struct strings seeds = directory_files(folder);
        ck_assert_msg(seeds.count, "%s has no seeds", folder);
        LIST_FOR_EACH(name, seeds) {
            struct bytes seed = file_read(path_join(folder, *name), "the seed", MEBIBYTE);
            struct arena_mark mark = arena_mark();
            /* A seed that is refused at once would test nothing. Only what a fuzzer found may be. */
            const char *refusal = fuzz_run(target, seed);
            ck_assert_msg(!refusal || text_after(*name, "crash-") || text_after(*name, "timeout-"), "%s/%s: %s", folder,
                          *name, refusal);
            for (size_t size = seed.size; size; size = size * 7 / 8) {
                arena_release(mark); /* as under libFuzzer, no input may use the memory of the one before */
                fuzz_run(target, (struct bytes){arena_grow(seed.data, size, size), size});
            }
        }
    }
}
