// Nothing refers to this file, so only alwayslink brings it in.
extern bool registered;
static const bool done = registered = true;
