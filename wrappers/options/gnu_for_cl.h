/* What GNU's options need, beyond their rows, to keep their meaning for Microsoft's tools. */
#pragma once
#include "wrappers/options/verdict.h"

/* Adds what gcc assumes and cl does not, and puts the folders of headers in gcc's order. */
void gnu_for_cl_read(struct invocation *invocation);

/* For any argument that has a row: one of gcc's is translated, and one of cl's may give way to it. */
struct verdict gnu_for_cl_verdict(const struct invocation *invocation, const struct argument *argument);
