/* /Zi and /ZI, which keep an object's types in a PDB that several compiles may share. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

bool msvc_database_is_asked_for(const struct argument *argument);

/* This host's absolute path of the PDB that the call writes, or NULL. */
const char *msvc_database_path(const struct invocation *invocation);

/* Under Wine: makes the object name the PDB by a path that holds in any directory. */
void msvc_database_spell(const struct launcher *launcher, const struct invocation *invocation,
                         struct arguments arguments);

/* Waits until no other call under Wine writes this PDB. Each has a Wine of its own, which knows nothing of the others.
 */
void msvc_database_lock(const struct toolchain *toolchain, const char *path);
