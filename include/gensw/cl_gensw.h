/* What gensw offers an OpenCL program beyond the standard. There is no library to link: look each function up
 * with clGetExtensionFunctionAddressForPlatform, which gives NULL on a platform without gensw. */
#ifndef GENSW_CL_GENSW_H
#define GENSW_CL_GENSW_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A stage of a kernel's compilation, as the text that `gensw compile --emit STAGE` prints, with a final zero.
 * The stage is "nir", "tgsi", "eu", "gen", "llvm" or "asm", and the last three arguments are as for
 * clGetKernelInfo. Each call compiles anew.
 *
 * Returns CL_INVALID_KERNEL for another device's kernel, and CL_INVALID_VALUE for too little room or for a
 * stage that is unknown or cannot be compiled, whose cause goes to stderr. */
typedef cl_int(CL_API_CALL *clGetKernelListingGENSW_fn)(cl_kernel kernel, const char *stage, size_t capacity,
                                                        void *text, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
