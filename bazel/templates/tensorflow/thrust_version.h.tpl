/* Written by `vcwrap tensorflow`. TensorFlow's old CUB uses Thrust if this header says that there is one, and the
 * toolkit's Thrust works only with the toolkit's CUB. So the old one, which has no CUB_NS_QUALIFIER, is told nothing. */
#if !defined(CUB_NS_PREFIX) || defined(CUB_NS_QUALIFIER)
#include <{{folder}}/thrust/version.h>
#endif
