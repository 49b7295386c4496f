/* The messages of Microsoft's tools as this host's users read them: in UTF-8, and with this host's paths. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* `invocation` may be NULL, here and below. */
const char *msvc_messages_line(const struct launcher *launcher, const struct invocation *invocation, const char *line);

/* A path of this host. Under Bazel one in the working directory becomes relative, since the sandbox will be gone. */
const char *msvc_messages_lasting_path(const struct invocation *invocation, const char *path);
