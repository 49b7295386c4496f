/* The options of the resource compilers that the wrapper must understand. Any other reaches the tool as it is. */
#include "wrappers/options/rows.h"

static const struct option rc_rows[] = {
    {"showIncludes", SHAPE_FLAG, ROLE_DEPENDENCY, "", OPTION_SERVED},
    {"d", SHAPE_EITHER, ROLE_DEFINE},
    {"u", SHAPE_EITHER, ROLE_UNDEFINE},
    {"i", SHAPE_EITHER, ROLE_INCLUDE},
    {"fo", SHAPE_EITHER, ROLE_OUTPUT},
    {"fm", SHAPE_EITHER, ROLE_PATH},
    {"q", SHAPE_EITHER, ROLE_PATH},
    {"c", SHAPE_EITHER, ROLE_CODE_PAGE},
    {"ln", SHAPE_EITHER},
    {"l", SHAPE_EITHER},
    {"x", SHAPE_FLAG},
    {"r", SHAPE_FLAG},
    {"nologo", SHAPE_FLAG},
};

static const struct option windres_rows[] = {
    {"-D", SHAPE_EITHER, ROLE_DEFINE},
    {"--define", SHAPE_EQUALS, ROLE_DEFINE},
    {"-U", SHAPE_EITHER, ROLE_UNDEFINE},
    {"--undefine", SHAPE_EQUALS, ROLE_UNDEFINE},
    {"-I", SHAPE_EITHER, ROLE_INCLUDE},
    {"--include-dir", SHAPE_EQUALS, ROLE_INCLUDE},
    {"--include", SHAPE_EQUALS, ROLE_INCLUDE},
    {"-i", SHAPE_EITHER, ROLE_INPUT},
    {"--input", SHAPE_EQUALS, ROLE_INPUT},
    {"-o", SHAPE_EITHER, ROLE_OUTPUT},
    {"--output", SHAPE_EQUALS, ROLE_OUTPUT},
    {"-c", SHAPE_EITHER, ROLE_CODE_PAGE},
    {"--codepage", SHAPE_EQUALS, ROLE_CODE_PAGE},
    {"-J", SHAPE_EITHER, ROLE_LANGUAGE},
    {"--input-format", SHAPE_EQUALS, ROLE_LANGUAGE},
    {"--preprocessor-arg", SHAPE_EQUALS},
    {"--preprocessor", SHAPE_EQUALS},
    {"--no-preprocess", SHAPE_FLAG},
    {"--use-temp-file", SHAPE_FLAG},
    {"-O", SHAPE_EITHER},
    {"--output-format", SHAPE_EQUALS},
    {"-F", SHAPE_EITHER},
    {"--target", SHAPE_EQUALS},
    {"-l", SHAPE_EITHER},
    {"--language", SHAPE_EQUALS},
};

const struct option_table rc_options = {DIALECT_RC, "rc", rc_rows, COUNT_OF(rc_rows)};
const struct option_table windres_options = {DIALECT_WINDRES, "windres", windres_rows, COUNT_OF(windres_rows)};
