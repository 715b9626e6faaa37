#pragma once

#include <string>

namespace gensw::clover_compat {

// Makes Clover compile with our Clang pass and our header, by extending CLOVER_EXTRA_BUILD_OPTIONS and
// CLOVER_EXTRA_COMPILE_OPTIONS. What the user put there stays; what an earlier call put there, in this
// process or a parent, is replaced. `more_options` go to Clang too.
void set_clang_options(const std::string &more_options = "");

// The SPIR-V translator needs this. It breaks Clover's AMD devices, so beside one of them it stays out of the
// environment, and the layer alone gives it to our device's builds.
inline constexpr const char *typed_pointers_option = "-no-opaque-pointers";

// For a program that overloads functions. Clang declares a built-in on demand only while nothing else has its
// name, so this makes our header declare them all, slowly.
inline constexpr const char *all_declarations_option = "-D__GENSW_ALL_DECLARATIONS";

// With this among Clang's options the pass only mends, and every memory access of the source stays.
inline constexpr const char *no_optimization_option = "-default-function-attr gensw-unoptimized";

// For gensw profile and gensw check. The pass needs the lines and the text, and marks them in the program.
inline constexpr const char *source_line_options =
    "-debug-info-kind=line-tables-only -dwarf-version=5 -gembed-source";
inline constexpr const char *profile_option = "-default-function-attr gensw-profile";
inline constexpr const char *check_option = "-default-function-attr gensw-check";

} // namespace gensw::clover_compat
