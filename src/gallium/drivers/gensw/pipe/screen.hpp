// The device, as Gallium sees it.
#pragma once

#include "pipe/kernel_cache.hpp"

#include "pipe/p_screen.h"

namespace gensw::pipe {

// Any thread may call into it at any time.
struct Screen : pipe_screen {
    KernelCache kernels;
};

// The caller ends it with pipe_screen::destroy.
pipe_screen *create_screen();

void init_capability_functions(pipe_screen &screen);
void init_resource_functions(pipe_screen &screen);
void init_fence_functions(pipe_screen &screen);
void init_query_functions(pipe_screen &screen);

} // namespace gensw::pipe
