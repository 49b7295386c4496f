/* --python: what conda has put in the environment. */
#include "commands/doctor/examination.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

enum { MOST_EXAMPLES = 4 };

static const char cuda_packages[] =
    "cuda* cudnn libcudnn* libcublas* libcufft* libcurand* libcusolver* libcusparse* cupy*";

static const struct conda_package *conda_package(const struct python *python, const char *names) {
    LIST_FOR_EACH(package, python->conda)
        if (text_among(package->name, names))
            return package;
    return NULL;
}

/* The examined toolkit, or else the first of the machine, that lies outside the environment. */
static const struct cuda_toolkit *system_toolkit(const struct examination *examination) {
    const char *prefix = os_real_path(examination->python->prefix);
    struct cuda_toolkits toolkits = {0}, found = cuda_toolkits_find();
    if (examination->toolkit)
        LIST_ADD(&toolkits, *examination->toolkit);
    LIST_FOR_EACH(toolkit, found)
        LIST_ADD(&toolkits, *toolkit);
    LIST_FOR_EACH(toolkit, toolkits)
        if (prefix && !text_equal(toolkit->path, prefix) && !path_inside(toolkit->path, prefix))
            return toolkit;
    return NULL;
}

static void check_shadowing(struct examination *examination) {
    const struct python *python = examination->python;
    const struct conda_package *own = conda_package(python, "cudatoolkit cuda-cudart");
    const struct cuda_toolkit *system = own ? system_toolkit(examination) : NULL;
    if (!system)
        return;
    const char *message = text_format("conda's %s %s shadows the system's CUDA %s in %s: this Python loads the "
                                      "environment's libraries first",
                                      own->name, own->version, system->version, path_native(system->path));
    if (python_version_meets(own->version, text_format("==%s.*", system->version))) {
        report_ok(&examination->report, "conda-cuda", "%s, and they are the same release", message);
        return;
    }
    const char *package = text_compare_versions(system->version, "12") < 0 ? "cudatoolkit=" : "cuda-version=";
    const char *prefix = path_native(python->prefix);
    bool can_update = text_equal(own->name, "cudatoolkit") == text_equal(package, "cudatoolkit=");
    report_problem(&examination->report, LEVEL_WARNING, "conda-cuda",
                   can_update ? FIX_COMMAND("conda", "install", "-p", prefix, text_concat(package, system->version))
                              : FIX_COMMAND("conda", "remove", "-p", prefix, own->name),
                   "%s, while nvcc compiles for the system's", message);
}

static struct strings channels_of(const struct python *python, const char *patterns) {
    struct strings channels = {0};
    LIST_FOR_EACH(package, python->conda)
        if (package->channel && text_matches_any(package->name, patterns))
            strings_add_new(&channels, package->channel);
    return channels;
}

static const char *channel_line(const struct python *python, const char *channel, const char *patterns) {
    struct strings names = {0};
    LIST_FOR_EACH(package, python->conda)
        if (text_equal(package->channel, channel) && text_matches_any(package->name, patterns))
            strings_add(&names, package->name);
    return text_format("%s: %s", channel, strings_some(names, MOST_EXAMPLES, ", "));
}

/* A vendor's channel beside one general channel is usual. Two general ones, or CUDA in pieces from several, is not. */
static void check_channels(struct examination *examination) {
    const struct python *python = examination->python;
    struct strings all = channels_of(python, "*"), details = {0};
    bool general =
        strings_contain(all, "conda-forge") && (strings_contain(all, "defaults") || strings_contain(all, "anaconda"));
    const char *patterns = general ? "*" : cuda_packages;
    struct strings mixed = channels_of(python, patterns);
    if (mixed.count < 2) {
        if (all.count)
            report_ok(&examination->report, "conda-channels", "conda's packages come from %s",
                      strings_join(all, " and "));
        return;
    }
    LIST_FOR_EACH(channel, mixed)
        strings_add(&details, channel_line(python, *channel, patterns));
    struct finding *finding =
        report_problem(&examination->report, LEVEL_WARNING, "conda-channels",
                       FIX_COMMAND("conda", "update", "-p", path_native(python->prefix), "--all", "--override-channels",
                                   "-c", "conda-forge"),
                       "%s come from mixed conda channels, whose libraries are not built against each other",
                       general ? "the packages" : "CUDA's packages");
    finding->details = details;
    finding->source = "conda-forge.org, Using multiple channels";
}

void examine_conda(struct examination *examination) {
    check_shadowing(examination);
    check_channels(examination);
}
