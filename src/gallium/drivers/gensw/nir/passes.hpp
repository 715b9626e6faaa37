// Our passes over a kernel's one function.
#pragma once

#include "nir.h"

// Made from rules.py.
extern "C" bool gensw_nir_apply_rules(nir_shader *shader);

namespace gensw::nir {

// Runs all the others. What remains is scalar but for memory access, and has only operations that TGSI has.
void optimise(nir_shader *shader);

// Keeps Clover from reading past its printf buffer after a kernel has printed too much.
void bound_printf_counter(nir_shader *shader);

// Undoes the disguise that wide_atomics.hpp describes.
void restore_wide_atomics(nir_shader *shader);

// Makes ids and sizes 32 bits wide, as TGSI's are.
void narrow_system_values(nir_shader *shader);

// Turns private variables that are only accessed at constant offsets into SSA values. It must come before
// any constant folding, which hides the variable that an offset belongs to.
void promote_scratch(nir_shader *shader);

// Makes the sources of scalar phis undefined that no use can see.
bool prune_routed_values(nir_shader *shader);

// Splits private accesses that might be misaligned, since the EU interleaves that memory by words.
bool align_scratch(nir_shader *shader);

} // namespace gensw::nir
