// Clover sends every private variable whose address is taken or cast to scratch, and forgets its bounds. Each
// offset is still built as base + step + step..., with the variable's base as the leftmost constant. A
// variable whose offsets all fold to constants is cut into cells at the edges of its accesses, and each cell
// becomes a register, then SSA values.
#include "nir/passes.hpp"
#include "nir/scratch.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace gensw::nir {
namespace {

struct Variable {
    std::vector<ScratchAccess> accesses;
    bool is_chosen_at_run_time = false;
};
using Variables = std::map<uint64_t, Variable>; // by base

// The pointer that `value` steps from or converts, or null. A step is 32 bits wide and starts from a cut
// pointer, unlike a kernel's own arithmetic on a pointer as an integer.
nir_ssa_def *derived_from(nir_ssa_def *value)
{
    if (value->parent_instr->type != nir_instr_type_alu)
        return nullptr;
    const nir_alu_instr *alu = nir_instr_as_alu(value->parent_instr);
    nir_ssa_def *first = alu->src[0].src.ssa;
    const nir_alu_instr *maker = nir_src_as_alu_instr(alu->src[0].src);
    const bool is_step = alu->op == nir_op_iadd && maker && maker->op == nir_op_u2u32;
    const bool is_conversion = alu->op == nir_op_u2u32 || alu->op == nir_op_u2u64 || alu->op == nir_op_mov;
    return (is_step || is_conversion) && first->num_components == 1 ? first : nullptr;
}

nir_ssa_def *origin(nir_ssa_def *pointer)
{
    while (nir_ssa_def *earlier = derived_from(pointer))
        pointer = earlier;
    return pointer;
}

// Marks the variables that phis and selects choose among. False if the pointer may be any other.
bool mark_choices(Variables &variables, nir_ssa_def *pointer, std::unordered_set<nir_ssa_def *> &seen)
{
    std::vector<nir_ssa_def *> pending{pointer};
    while (!pending.empty()) {
        nir_ssa_def *value = origin(pending.back());
        pending.pop_back();
        if (!seen.insert(value).second)
            continue;
        const nir_src source = nir_src_for_ssa(value);
        const nir_alu_instr *alu = nir_src_as_alu_instr(source);
        if (nir_src_is_const(source)) {
            variables[nir_src_as_uint(source)].is_chosen_at_run_time = true;
        } else if (value->parent_instr->type == nir_instr_type_phi) {
            nir_foreach_phi_src (choice, nir_instr_as_phi(value->parent_instr))
                pending.push_back(choice->src.ssa);
        } else if (alu && alu->op == nir_op_bcsel && alu->src[1].src.ssa->num_components == 1 &&
                   alu->src[2].src.ssa->num_components == 1) {
            pending.insert(pending.end(), {alu->src[1].src.ssa, alu->src[2].src.ssa});
        } else if (!nir_src_is_undef(source)) {
            return false;
        }
    }
    return true;
}

// Empty if some pointer comes from memory or from an integer: it could reach any variable.
Variables find_variables(nir_function_impl *function)
{
    Variables variables;
    std::unordered_set<nir_ssa_def *> seen;
    for (const ScratchAccess &access : find_scratch_accesses(function)) {
        const nir_src base = nir_src_for_ssa(origin(access.offset().ssa));
        if (nir_src_is_const(base))
            variables[nir_src_as_uint(base)].accesses.push_back(access);
        else if (!mark_choices(variables, base.ssa, seen))
            return {};
    }
    return variables;
}

void promote(nir_builder *b, const std::vector<ScratchAccess> &accesses)
{
    std::map<uint64_t, nir_register *> cells; // by start; each ends where the next starts
    for (const ScratchAccess &access : accesses)
        for (unsigned edge = 0; edge <= access.data()->num_components; edge++)
            cells[nir_src_as_uint(access.offset()) + edge * access.component_bytes()] = nullptr;

    for (const ScratchAccess &access : accesses) {
        const uint64_t offset = nir_src_as_uint(access.offset());
        access.replace_by_pieces(b, [&](unsigned start, unsigned end, auto visit) {
            for (auto cell = cells.find(offset + start); cell->first < offset + end; ++cell) {
                const unsigned bytes = std::next(cell)->first - cell->first;
                nir_register *&reg = cell->second;
                if (!reg) {
                    reg = nir_local_reg_create(b->impl);
                    reg->num_components = 1;
                    reg->bit_size = ScratchAccess::piece_bits(bytes);
                }
                visit(
                    cell->first - offset, bytes, [&] { return nir_load_reg(b, reg); },
                    [&](nir_ssa_def *piece) { nir_store_reg(b, reg, piece, 1); });
            }
        });
    }
}

} // namespace

void promote_scratch(nir_shader *shader)
{
    nir_function_impl *function = nir_shader_get_entrypoint(shader);
    const Variables variables = find_variables(function);
    if (variables.empty())
        return;
    nir_copy_prop(shader);
    nir_opt_constant_folding(shader);

    nir_builder b;
    nir_builder_init(&b, function);
    const auto is_constant = [](const ScratchAccess &access) { return nir_src_is_const(access.offset()); };
    for (const auto &[base, variable] : variables)
        if (!variable.is_chosen_at_run_time && std::ranges::all_of(variable.accesses, is_constant))
            promote(&b, variable.accesses);
    nir_lower_regs_to_ssa(shader);
}

} // namespace gensw::nir
