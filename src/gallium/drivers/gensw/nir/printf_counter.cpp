// Clover's printf reserves room by adding to a counter, and writes nothing if there is none. But it leaves
// the counter beyond the buffer, and afterwards reads that many bytes. So a call that fails gives its room
// back:
//
//     offset = atomic_add(counter, size);
//     if (offset < limit) { ... } else { atomic_min(counter, offset); }
#include "nir/passes.hpp"

namespace gensw::nir {
namespace {

// Clover's buffer, less the counter.
constexpr uint64_t capacity = (1 << 20) - 4;

// The atomic_add, if `branch` is the test above.
nir_intrinsic_instr *reservation(const nir_if &branch)
{
    const nir_alu_instr *test = nir_src_as_alu_instr(branch.condition);
    if (!test || test->op != nir_op_ilt || !nir_src_is_const(test->src[1].src))
        return nullptr;
    nir_intrinsic_instr *add = nir_src_as_intrinsic(test->src[0].src);
    const bool matches = add && add->intrinsic == nir_intrinsic_global_atomic_add &&
                         nir_src_is_const(add->src[1]) &&
                         nir_src_as_uint(add->src[1]) + nir_src_as_uint(test->src[1].src) == capacity;
    return matches ? add : nullptr;
}

} // namespace

void bound_printf_counter(nir_shader *shader)
{
    if (shader->printf_info_count == 0)
        return;
    nir_function_impl *function = nir_shader_get_entrypoint(shader);
    nir_foreach_block (block, function) {
        nir_if *branch = nir_block_get_following_if(block);
        nir_intrinsic_instr *add = branch ? reservation(*branch) : nullptr;
        if (!add)
            continue;
        nir_intrinsic_instr *undo = nir_intrinsic_instr_create(shader, nir_intrinsic_global_atomic_umin);
        undo->src[0] = nir_src_for_ssa(add->src[0].ssa);
        undo->src[1] = nir_src_for_ssa(&add->dest.ssa);
        nir_ssa_dest_init(&undo->instr, &undo->dest, 1, 32, nullptr);
        nir_instr_insert(nir_after_cf_list(&branch->else_list), &undo->instr);
    }
    nir_metadata_preserve(function, nir_metadata_none);
}

} // namespace gensw::nir
