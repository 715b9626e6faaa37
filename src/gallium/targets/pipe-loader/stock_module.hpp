// Our module takes the name of Mesa's, so it answers for Mesa's drivers too.
#pragma once

#include <string>

struct pipe_screen_config;

#include "frontend/sw_driver.h"

namespace gensw::target {

// The screen of Mesa's own pipe_swrast.so in `folder`, or null if that module makes none.
pipe_screen *create_stock_screen(const std::string &folder, const std::string &own_path,
                                 const pipe_screen_config *config, bool for_vulkan);

} // namespace gensw::target
