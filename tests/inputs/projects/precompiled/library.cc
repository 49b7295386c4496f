/* Includes nothing: the precompiled header comes first by itself. */
int library() {
    return INNER;
}
