/* The files in which cl writes paths for other programs to read: its JSON reports, and preprocessed text. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* The files that an option such as "sourceDependencies" makes cl write: one, or one for each source. */
struct strings msvc_reports_of(const struct invocation *invocation, const char *option);

/* Whether standard output gets preprocessed text or a report, and not messages. */
bool msvc_reports_use_stdout(const struct invocation *invocation);

/* A line of a report, or a #line, with this host's paths. Other lines stay as they are. */
const char *msvc_reports_line(const struct launcher *launcher, const struct invocation *invocation, const char *line);

/* Gives this host's paths to each such file that a successful call under Wine wrote. */
void msvc_reports_translate(const struct launcher *launcher, const struct invocation *invocation);
