// OpenCL's ids are size_t, yet Clover's ranges fit 32 bits. Extending last lets the back end see that
// neighbouring work-items have neighbouring ids:
//
//     iadd(global_id@64, u2u64(offset))  ->  u2u64(iadd(global_id@32, offset))
#include "nir/passes.hpp"

#include "nir_builder.h"

namespace gensw::nir {
namespace {

// Makes the value 32 bits wide, and gives its users an extension of it.
void narrow(nir_builder *b, nir_ssa_def *value)
{
    value->bit_size = 32;
    b->cursor = nir_after_instr(value->parent_instr);
    nir_ssa_def *extended = nir_u2u64(b, value);
    nir_ssa_def_rewrite_uses_after(value, extended, extended->parent_instr);
}

// The only user of an id that starts at zero is the addition of the global offset.
void narrow_offset_addition(nir_builder *b, nir_ssa_def *id)
{
    if (!list_is_singular(&id->uses))
        return;
    nir_instr *user = list_first_entry(&id->uses, nir_src, use_link)->parent_instr;
    if (user->type != nir_instr_type_alu || nir_instr_as_alu(user)->op != nir_op_iadd)
        return;
    nir_ssa_def *sum = &nir_instr_as_alu(user)->dest.dest.ssa;
    b->cursor = nir_after_instr(user);
    nir_ssa_def *extended = nir_u2u64(b, nir_u2u32(b, sum));
    nir_ssa_def_rewrite_uses_after(sum, extended, extended->parent_instr);
}

bool narrow_instruction(nir_builder *b, nir_instr *instruction, void *)
{
    if (instruction->type != nir_instr_type_intrinsic)
        return false;
    nir_intrinsic_instr *intrinsic = nir_instr_as_intrinsic(instruction);
    nir_ssa_def *value = &intrinsic->dest.ssa;
    const bool is_global_id = intrinsic->intrinsic == nir_intrinsic_load_global_invocation_id_zero_base;
    const bool is_of_groups = intrinsic->intrinsic == nir_intrinsic_load_workgroup_id ||
                              intrinsic->intrinsic == nir_intrinsic_load_num_workgroups;
    if (!(is_global_id || is_of_groups) || value->bit_size != 64)
        return false;
    if (is_global_id)
        narrow_offset_addition(b, value);
    narrow(b, value);
    return true;
}

} // namespace

void narrow_system_values(nir_shader *shader)
{
    nir_shader_instructions_pass(shader, narrow_instruction,
                                 nir_metadata_block_index | nir_metadata_dominance, nullptr);
}

} // namespace gensw::nir
