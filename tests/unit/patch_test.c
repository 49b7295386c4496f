#include "support/base/text.h"
#include "support/formats/patch.h"
#include "tests/unit/unit.h"
#include "toolchains/choose/overlay.h"

#define NAMES "--- a/x.h\n+++ b/x.h\n"
#define C_TO_X NAMES "@@ -2,3 +2,3 @@\n b\n-c\n+X\n d\n"

static const struct {
    const char *patch, *before, *after; /* `after` is NULL where the patch must not apply */
    unsigned fuzz;
} applications[] = {
    {C_TO_X, "a\nb\nc\nd\ne\n", "a\nb\nX\nd\ne\n", 0},
    {C_TO_X, "1\n2\n3\na\nb\nc\nd\ne\n", "1\n2\n3\na\nb\nX\nd\ne\n", 0},
    {C_TO_X, "b\nc\nd\n", "b\nX\nd\n", 0},
    {C_TO_X, "a\r\nb\r\nc\r\nd\r\n", "a\r\nb\r\nX\r\nd\r\n", 0},
    {C_TO_X, "a\nb  \nc\t\nd", "a\nb  \nX\nd", 0},
    {C_TO_X, "a\nB\nc\nd\n", "a\nB\nX\nd\n", 1},
    {C_TO_X, "a\nb\nC\nd\n", NULL, 0},
    {C_TO_X, "", NULL, 0},
    {C_TO_X,
     "\xEF\xBB\xBF"
     "b\nc\nd\n\xA9\n",
     "\xEF\xBB\xBF"
     "b\nX\nd\n\xA9\n",
     0},
    /* Of two matches, the one nearest to the hunk's own line. */
    {NAMES "@@ -5,3 +5,3 @@\n b\n-c\n+X\n d\n", "b\nc\nd\n-\nb\nc\nd\n", "b\nc\nd\n-\nb\nX\nd\n", 0},
    {NAMES "@@ -1,2 +1,3 @@\n a\n+1\n b\n@@ -2,3 +3,2 @@\n b\n-c\n d\n", "a\nb\nc\nd\n", "a\n1\nb\nd\n", 0},
    {NAMES "@@ -1,0 +2 @@\n+X\n", "a\nb\n", "a\nX\nb\n", 0},
    {NAMES "@@ -9,0 +10 @@\n+X\n", "a\nb\n", NULL, 0},
    {NAMES "@@ -1 +1,2 @@\n a\n+X\n", "a", "a\nX\n", 0},
    {NAMES "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+X\n", "a", "X\n", 0},
    {NAMES "@@ -1 +1 @@\n-a\n+X\n\\ No newline at end of file\n", "a\n", "X", 0},
    {NAMES "@@ -1,3 +1,3 @@\n\n-c\n+X\n\n", "\nc\n\n", "\nX\n\n", 0},
    {NAMES "@@ -1,3 +1,3 @@\n b\n-c\n+X\n", "b\nc\n\nz\n", "b\nX\n\nz\n", 1},
    {NAMES "@@ -1 +1 @@\n--- a\n+++ b\n", "-- a\n", "++ b\n", 0},
    {"From: x\n\n---\n x.h | 2 +-\n\ndiff --git a/x.h b/x.h\n" C_TO_X "-- \n2.39.5\n", "b\nc\nd\n", "b\nX\nd\n", 0},
    {"--- /dev/null\n+++ b/x.h\n@@ -0,0 +1 @@\n+X\n", "", "X\n", 0},
    {"--- /dev/null\n+++ b/x.h\n@@ -0,0 +1 @@\n+X\n", "other\n", NULL, 0},
    /* Without context. */
    {NAMES "@@ -2 +1,0 @@\n-X\n", "a\nX\nb\nX\n", "a\nb\nX\n", 0},
    {NAMES "@@ -2 +1,0 @@\n-X\n", "a\nb\nX\n", NULL, 0},
    {NAMES "@@ -1 +1 @@\n-a\n+X\n", "b\nX\nc\na\n", "b\nX\nc\nX\n", 0},
    {NAMES "@@ -1,0 +2 @@\n+X\n@@ -2,0 +4 @@\n+Y\n", "a\nX\nb\n", NULL, 0},
};

UNIT_LOOP_TEST(applies_as_patch_does, COUNT_OF(applications)) {
    struct patch_result result = patch_apply(patch_parse(applications[_i].patch, "p").items, applications[_i].before);
    ck_assert_pstr_eq(result.text, applications[_i].after);
    ck_assert_uint_eq(result.fuzz, applications[_i].fuzz);
    ck_assert(!result.already_applied && (result.text || result.failed));
}

static const char *const repeats[][2] = {
    {C_TO_X, "a\nb\nX\nd\n"},
    {C_TO_X, "a\nb\nX\nd\nb\nc\nd\n"},
    {NAMES "@@ -1,0 +2 @@\n+X\n", "a\nX\nb\n"},
    {NAMES "@@ -0,0 +1 @@\n+X\n", "X\na\n"},
    {NAMES "@@ -1 +1 @@\n-a\n+X\n", "X\na\n"},
    {NAMES "@@ -2 +1,0 @@\n-X\n", "a\nb\n"},
    {NAMES "@@ -1 +0,0 @@\n-X\n@@ -2,0 +2 @@\n+Y\n", "a\nY\nX\n"},
    {NAMES "@@ -1,2 +1,3 @@\n a\n+X\n b\n", "a\nX\nb\n"},
    {NAMES "@@ -1 +1,2 @@\n a\n+X\n", "a\nX\n"},
    {NAMES "@@ -1 +1,2 @@\n+X\n a\n", "X\na\n"},
    {"--- /dev/null\n+++ b/x.h\n@@ -0,0 +1 @@\n+X\n", "X\n"},
};

UNIT_LOOP_TEST(sees_changes_that_are_already_there, COUNT_OF(repeats)) {
    struct patch_result result = patch_apply(patch_parse(repeats[_i][0], "p").items, repeats[_i][1]);
    ck_assert(result.already_applied);
    ck_assert_str_eq(result.text, repeats[_i][1]);
}

static const char *const malformed[][2] = {
    {"", "p is not a unified diff"},
    {"2c2\n< a\n---\n> b\n", "p:1: this part is not a unified diff"},
    {"Only in b: x.h\n", "p:1: the patch only mentions"},
    {"diff --git a/x b/x\nold mode 100644\nnew mode 100755\n", "changes no text"},
    {"diff --git a/x b/x\nnew file mode 120000\n", "p:2: binary changes, renames, copies and links"},
    {"@@ -1 +1 @@\n-a\n+b\n", "p:1: a hunk comes before"},
    {NAMES "text\n", "p:3: a file's name and a hunk"},
    {NAMES "@@ -x +1 @@\n", "p:3: a hunk's header"},
    {NAMES "@@ -1,99999999999999999999 +1 @@\n", "p:3: a hunk's header"},
    {NAMES "@@ -1,2 +1,3 @@\n a\n", "lacks the lines"},
    {NAMES "@@ -1 +1 @@\n-a\n-b\n+c\n", "p:5: the hunk at line 3 lacks"},
    {NAMES "@@ -1 +1 @@\n-a\n+b\n+c\n", "p:6: the hunk at line 3 has more lines"},
    {"diff --git a/x b/y\nrename from x\nrename to y\n", "p:2: binary changes, renames"},
};

static void parse(void *text) {
    patch_parse(text, "p");
}

UNIT_LOOP_TEST(refuses_what_is_malformed, COUNT_OF(malformed)) {
    unit_assert_fails(parse, malformed[_i][0], malformed[_i][1]);
}

static const char *const names[][2] = {
    {"a/crt/x.h", "include/crt/x.h"},
    {"a/include/crt/x.h\t2019-03-01 10:00:00 +0800", "include/crt/x.h"},
    {"a/x.h   2019-03-01 10:00:00", "include/x.h"},
    {"a/targets/x86_64-linux/include/x.h", "include/x.h"},
    {"\"C:\\\\Program Files\\\\CUDA\\\\v10.1\\\\include\\\\X.H\"", "include/x.h"},
    {"b\\crt\\x.h", "include/crt/x.h"},
    {"./crt/x.h", "include/crt/x.h"},
    {"x.h", "include/x.h"},
    {"\"b/\\303\\251 y.h\"", "include/\xC3\xA9 y.h"},
    {"b/extras/CUPTI/include/x.h", "extras/CUPTI/include/x.h"},
    {"b/../../x.h", NULL},
    {"b/bin/nvcc.profile", NULL},
};

static struct view small_view(void) {
    struct view view = {0};
    struct strings files = STRINGS("include/x.h", "include/crt/x.h", "include/\xC3\xA9 y.h", "extras/CUPTI/include/x.h",
                                   "bin/nvcc.profile");
    LIST_FOR_EACH(name, files)
        LIST_ADD(&view, (struct view_file){.name = *name, .text = "a\n"});
    return view;
}

UNIT_LOOP_TEST(finds_the_header_that_a_name_means, COUNT_OF(names)) {
    struct view view = small_view();
    const char *text = text_format("--- %s\n+++ %s\n@@ -1 +1 @@\n-a\n+b\n", names[_i][0], names[_i][0]);
    struct overlay_outcome outcome = overlay_apply(&view, &(struct overlay_patch){"p", "p", text});
    ck_assert_pstr_eq(outcome.failure ? NULL : strings_join(outcome.changed, " "), names[_i][1]);
}

static const char *const new_names[][2] = {
    {"b/sub/new.h", "include/sub/new.h"},
    {"crt/new.h", "include/crt/new.h"},
    {"b/include/new.h", "include/new.h"},
    {"b/../../new.h", NULL},
    {"b/crt", NULL},
    {"b/x.h/new.h", NULL},
    {"b/C:/new.h", NULL},
};

UNIT_LOOP_TEST(adds_headers_inside_the_include_folder_alone, COUNT_OF(new_names)) {
    struct view view = small_view();
    const char *text = text_format("--- /dev/null\n+++ %s\n@@ -0,0 +1 @@\n+b\n", new_names[_i][0]);
    struct overlay_outcome outcome = overlay_apply(&view, &(struct overlay_patch){"p", "p", text});
    ck_assert_pstr_eq(outcome.failure ? NULL : strings_join(outcome.changed, " "), new_names[_i][1]);
}

#define SVN(name) "Index: " name "\n===================================================================\n"
#define A_TO_B "@@ -1 +1 @@\n-a\n+b\n"
#define SVN_CHANGE SVN("crt/x.h") "--- crt/x.h\t(revision 1)\n+++ crt/x.h\t(working copy)\n" A_TO_B
#define SVN_PROPERTY                                                                                                   \
    "\nProperty changes on: x.h\n_____\nAdded: svn:eol-style\n## -0,0 +1 ##\n+native\n\\ No newline at end of "        \
    "property\n"

/* Each patch, and the headers that it changes or why it cannot. */
static const char *const dialects[][2] = {
    {SVN_CHANGE, "include/crt/x.h"},
    {SVN_CHANGE SVN_PROPERTY, "include/crt/x.h"},
    {SVN("x.h") "--- x.h\t(revision 1)\n+++ x.h\t(working copy)\n" SVN_PROPERTY SVN_CHANGE, "include/crt/x.h"},
    {SVN("crt/e m.h") SVN_CHANGE SVN("last.h"), "include/crt/e m.h include/crt/x.h include/last.h"},
    {SVN("crt/new.h") "--- crt/new.h\t(nonexistent)\n+++ crt/new.h\t(working copy)\n@@ -0,0 +1 @@\n+n\n",
     "include/crt/new.h"},
    {SVN("x.h") "--- x.h\t(revision 1)\n+++ x.h\t(nonexistent)\n@@ -1 +0,0 @@\n-a\n", "it deletes include/x.h*"},
    {SVN("e.h") SVN_PROPERTY, "include/e.h"},
    {SVN("y.h (deleted)") SVN_CHANGE, "p:1: the patch only mentions*"},
    {SVN("x.h"), "it adds include/x.h, which exists"},
    {SVN_CHANGE SVN("b.bin") "Cannot display: file marked as a binary type.\n", "p:10: binary changes*"},
    {"--- crt/x.h.orig\n+++ crt/x.h\n" A_TO_B, "include/crt/x.h"},
    {"--- crt/x.h\n+++ crt/x.h.new\n" A_TO_B, "include/crt/x.h"},
    {"--- ../x.h.orig\n+++ ../x.h\n" A_TO_B, "include/x.h"},
    {"--- backup/x.h\n+++ b/crt/x.h\n" A_TO_B, "include/crt/x.h"},
    {"--- a/x.h\tThu Jan  1 00:00:00 1970\n+++ b/x.h\tThu Jan  1 00:00:00 1970\n" A_TO_B, "include/x.h"},
    {"--- a/x.h\n+++ b/x.h\tWed Dec 31 16:00:00 1969\n@@ -1 +0,0 @@\n-a\n", "it deletes include/x.h*"},
    {"Subject: x\n\nrename from a wish\nBinary files are large\n---\n" NAMES A_TO_B, "include/x.h"},
    {NAMES A_TO_B "*** a/y.h\n--- b/y.h\n***************\n*** 1 ****\n", "p:8: this part is not*"},
};

UNIT_LOOP_TEST(reads_each_dialect, COUNT_OF(dialects)) {
    struct view view = small_view();
    struct overlay_outcome outcome = overlay_apply(&view, &(struct overlay_patch){"p", "p", dialects[_i][0]});
    const char *problem = outcome.failure ? outcome.failure : outcome.omission;
    const char *result = problem ? problem : strings_join(outcome.changed, " ");
    ck_assert_msg(text_matches(result, dialects[_i][1]), "%s", result);
}
