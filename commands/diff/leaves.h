/* Inside diff/ only: compares what has no parts, as text or as plain bytes. */
#pragma once
#include "commands/diff/level.h"
#include "commands/diff/parts.h"

/* The bytes must differ. */
void leaves_compare(struct level *level, struct part a, struct part b, const char *place);

/* Tells the traces that differ. Returns whether they are the whole difference. */
bool leaves_compare_traces(struct comparison *comparison, struct bytes a, struct bytes b, const char *place);
