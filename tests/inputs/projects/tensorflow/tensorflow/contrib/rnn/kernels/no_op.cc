// Without this, cl needs more than 20 minutes for some of the real kernels.
#if defined(_WIN32) && !defined(EIGEN_STRONG_INLINE)
#error "Eigen would force its inlining"
#endif

void no_op() {}
