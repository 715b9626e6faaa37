// The pictures of a profile, as SVG.
#pragma once

#include "machine/profile.hpp"

namespace gensw::cli {

// Each kernel's GFLOPS over its flops per byte behind L3, under the roofs of the model.
std::string roofline(const Profile &profile);

// One row for each EU, and above them the sum.
std::string eu_timeline(const sim::LaunchProfile &launch, const sim::Model &model);

} // namespace gensw::cli
