/* An MSI names its cabinets in its Media table, whose text is stored plainly. Searching for it needs no program. */
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/vendors.h"

#include <string.h>

/* An MSI's streams are chains of sectors, each a multiple of this size, in any order. */
enum { SECTOR_SIZE = 64 };

static bool holds_in_a_sector(struct bytes msi, size_t offset, const char *text, size_t size) {
    for (size_t at = offset; at + size <= msi.size; at += SECTOR_SIZE)
        if (memcmp(msi.data + at, text, size) == 0)
            return true;
    return false;
}

/* The end of a sector may cut a name in two, which leaves one of its halves whole. */
static bool mentions(struct bytes msi, const char *name) {
    size_t size = strlen(name), half = size / 2;
    if (!bytes_find(msi, (struct bytes){name, half}) && !bytes_contain(msi, name + half))
        return false;
    if (bytes_contain(msi, name))
        return true;
    for (size_t cut = 1; cut < size && cut < SECTOR_SIZE; cut++)
        if (holds_in_a_sector(msi, SECTOR_SIZE - cut, name, cut) && holds_in_a_sector(msi, 0, name + cut, size - cut))
            return true;
    return false;
}

void cabinets_choose(const struct cache *cache, struct part *part) {
    struct string_set chosen = {0};
    for (size_t i = 0, installers = part->payloads.count; i < installers; i++) {
        struct bytes msi = os_map(cache_path(cache, part->payloads.items[i].sha256));
        if (!msi.data)
            fail("cannot read %s from the cache: %s", part->payloads.items[i].name, os_error());
        LIST_FOR_EACH(cabinet, part->cabinets)
            if (!string_set_has(&chosen, cabinet->name) && mentions(msi, cabinet->name)) {
                string_set_add(&chosen, cabinet->name);
                LIST_ADD(&part->payloads, *cabinet);
            }
        os_unmap(msi);
    }
    part->cabinets = (struct payloads){0};
}
