/* The flags that a toolset lacks or has lost, and what takes their place. */
#pragma once
#include "wrappers/options/invocation.h"

/* Revises the arguments for the toolset with this _MSC_VER. */
void msvc_versions_adjust(struct invocation *invocation, unsigned msc_ver);
