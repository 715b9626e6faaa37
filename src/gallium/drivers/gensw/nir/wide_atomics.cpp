#include "nir/wide_atomics.hpp"

#include "nir/passes.hpp"

#include <vector>

namespace gensw::nir {
namespace {

struct Intrinsics {
    nir_intrinsic_op global, shared;
};

// In the order of WideAtomic.
constexpr Intrinsics operations[] = {
    {nir_intrinsic_global_atomic_add, nir_intrinsic_shared_atomic_add},
    {nir_intrinsic_global_atomic_and, nir_intrinsic_shared_atomic_and},
    {nir_intrinsic_global_atomic_or, nir_intrinsic_shared_atomic_or},
    {nir_intrinsic_global_atomic_xor, nir_intrinsic_shared_atomic_xor},
    {nir_intrinsic_global_atomic_imin, nir_intrinsic_shared_atomic_imin},
    {nir_intrinsic_global_atomic_imax, nir_intrinsic_shared_atomic_imax},
    {nir_intrinsic_global_atomic_umin, nir_intrinsic_shared_atomic_umin},
    {nir_intrinsic_global_atomic_umax, nir_intrinsic_shared_atomic_umax},
    {nir_intrinsic_global_atomic_exchange, nir_intrinsic_shared_atomic_exchange},
    {nir_intrinsic_global_atomic_comp_swap, nir_intrinsic_shared_atomic_comp_swap},
};

std::vector<nir_intrinsic_instr *> wide_exchanges(nir_block *block)
{
    const auto [global, shared] = operations[size_t(WideAtomic::Exchange)];
    std::vector<nir_intrinsic_instr *> found;
    nir_foreach_instr (instruction, block) {
        auto *intrinsic =
            instruction->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instruction) : nullptr;
        if (intrinsic && (intrinsic->intrinsic == global || intrinsic->intrinsic == shared) &&
            intrinsic->dest.ssa.bit_size == 64)
            found.push_back(intrinsic);
    }
    return found;
}

void join(nir_shader *shader, nir_intrinsic_instr &operation, nir_intrinsic_instr &compared,
          nir_intrinsic_instr &operand)
{
    if (!nir_src_is_const(operation.src[1]) || nir_src_as_uint(operation.src[1]) >= std::size(operations))
        return;
    const auto [global, shared] = operations[nir_src_as_uint(operation.src[1])];
    const bool is_global = operand.intrinsic == nir_intrinsic_global_atomic_exchange;
    nir_intrinsic_instr *atomic = nir_intrinsic_instr_create(shader, is_global ? global : shared);
    const unsigned last_source = nir_intrinsic_infos[atomic->intrinsic].num_srcs - 1;
    atomic->src[0] = nir_src_for_ssa(operand.src[0].ssa);
    atomic->src[1] = nir_src_for_ssa(compared.src[1].ssa);
    atomic->src[last_source] = nir_src_for_ssa(operand.src[1].ssa);
    nir_ssa_dest_init(&atomic->instr, &atomic->dest, 1, 64, nullptr);
    nir_instr_insert_after(&operand.instr, &atomic->instr);

    nir_ssa_def_rewrite_uses(&operand.dest.ssa, &atomic->dest.ssa);
    for (nir_intrinsic_instr *exchange : {&operation, &compared, &operand})
        nir_instr_remove(&exchange->instr);
}

} // namespace

void restore_wide_atomics(nir_shader *shader)
{
    nir_function_impl *function = nir_shader_get_entrypoint(shader);
    nir_foreach_block (block, function) {
        const std::vector<nir_intrinsic_instr *> exchanges = wide_exchanges(block);
        for (size_t i = 0; i + 2 < exchanges.size(); i += 3)
            join(shader, *exchanges[i], *exchanges[i + 1], *exchanges[i + 2]);
    }
    nir_metadata_preserve(function, nir_metadata_none);
}

} // namespace gensw::nir
