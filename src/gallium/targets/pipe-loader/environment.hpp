// Clover and the ICD loader read some variables only after they have loaded the driver. Setting them here
// switches on frontends/clover-compat, so that GALLIUM_DRIVER is all that a user sets.
#pragma once

#include <string>

namespace gensw::target {

// `folder` holds the module and the layer, and `in_clover` is any address in Clover.
// What the user has set is added to, not replaced.
void enter_environment(const std::string &folder, void *in_clover);

// A parent process on gensw passes on its cache folder, which no other driver may fill.
void leave_inherited_cache();

} // namespace gensw::target
