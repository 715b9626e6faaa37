#pragma once

#include <string>

namespace gensw::clover_compat {

// Clover loads all of libclc before its first build, which takes longer than everything else on the way to a
// first result. Our pass leaves no call to libclc in a program, so this puts an empty library where Clover
// looks for a cached copy. If that fails, Clover merely takes the long way.
//
// `cache_folder` is MESA_SHADER_CACHE_DIR, which no other driver may share. `in_clover` is any address in
// Clover.
void cache_empty_libclc(const std::string &cache_folder, void *in_clover);

} // namespace gensw::clover_compat
