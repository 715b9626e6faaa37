// What the text and the page of a profile have in common.
#pragma once

#include "machine/profile.hpp"
#include "machine/text.hpp"

namespace gensw::cli {

// Each starts with two rows of headings, and shows up to `instances` launches under each kernel.
std::vector<Row> time_table(const Profile &profile, size_t instances);
std::vector<Row> memory_table(const Profile &profile, size_t instances);

std::string describe_model(const sim::Model &model);
// Why the kernel has its SIMD width, and whether it was sampled.
std::vector<std::string> notes_on(const KernelProfile &kernel);

} // namespace gensw::cli
