#define LABEL "first"
