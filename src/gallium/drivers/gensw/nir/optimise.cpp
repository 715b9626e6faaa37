// The list is short on purpose: the Clang pass has inlined and unrolled, and the EU's passes follow.
#include "nir/passes.hpp"

namespace gensw::nir {
namespace {

// An if with at most this much arithmetic in its two branches becomes selects.
constexpr unsigned flatten_limit = 12;

bool simplify(nir_shader *shader)
{
    bool progress = nir_copy_prop(shader);
    progress |= nir_opt_remove_phis(shader);
    progress |= nir_opt_dce(shader);
    progress |= prune_routed_values(shader);
    progress |= gensw_nir_apply_rules(shader);
    progress |= nir_opt_constant_folding(shader);
    progress |= nir_opt_dead_cf(shader);
    progress |= nir_opt_cse(shader);
    progress |= nir_opt_peephole_select(shader, flatten_limit, false, false);
    return nir_opt_undef(shader) || progress;
}

} // namespace

void optimise(nir_shader *shader)
{
    bound_printf_counter(shader);
    restore_wide_atomics(shader);
    narrow_system_values(shader);
    promote_scratch(shader);
    nir_lower_phis_to_scalar(shader, true);
    nir_lower_alu_to_scalar(shader, nullptr, nullptr);
    while (simplify(shader)) {
    }
    if (align_scratch(shader))
        simplify(shader);
    nir_index_ssa_defs(nir_shader_get_entrypoint(shader));
}

} // namespace gensw::nir
