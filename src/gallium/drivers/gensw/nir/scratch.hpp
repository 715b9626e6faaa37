// What the two passes over private memory, NIR's scratch, share.
#pragma once

#include "nir_builder.h"

#include <bit>
#include <vector>

namespace gensw::nir {

// A load_scratch or store_scratch.
struct ScratchAccess {
    nir_intrinsic_instr *intrinsic;

    bool is_store() const { return intrinsic->intrinsic == nir_intrinsic_store_scratch; }
    nir_src offset() const { return intrinsic->src[is_store()]; }
    nir_ssa_def *data() const { return is_store() ? intrinsic->src[0].ssa : &intrinsic->dest.ssa; }
    unsigned component_bytes() const { return data()->bit_size / 8; }
    bool touches(unsigned component) const
    {
        return !is_store() || (nir_intrinsic_write_mask(intrinsic) >> component & 1);
    }

    // Replaces the access by smaller ones. `for_each_piece(start, end, visit)` cuts a component's bytes,
    // counted from the offset, and calls `visit(start, bytes, load, store)` with the piece's own two actions.
    void replace_by_pieces(nir_builder *b, auto for_each_piece) const
    {
        b->cursor = nir_before_instr(&intrinsic->instr);
        nir_ssa_def *components[NIR_MAX_VEC_COMPONENTS];
        for (unsigned i = 0; i < data()->num_components; i++) {
            if (!touches(i))
                continue;
            const unsigned first = i * component_bytes(), bits = data()->bit_size;
            nir_ssa_def *&whole = components[i] =
                is_store() ? nir_channel(b, data(), i) : nir_imm_intN_t(b, 0, bits);
            for_each_piece(
                first, first + component_bytes(), [&](unsigned start, unsigned bytes, auto load, auto store) {
                    const unsigned shift = 8 * (start - first);
                    if (is_store())
                        store(nir_u2u(
                            b, nir_iand_imm(b, nir_ushr_imm(b, whole, shift), BITFIELD64_MASK(8 * bytes)),
                            piece_bits(bytes)));
                    else
                        whole = nir_ior(b, whole, nir_ishl_imm(b, nir_u2u(b, load(), bits), shift));
                });
        }
        if (!is_store())
            nir_ssa_def_rewrite_uses(data(), nir_vec(b, components, data()->num_components));
        nir_instr_remove(&intrinsic->instr);
    }

    static unsigned piece_bits(unsigned bytes) { return 8 * std::bit_ceil(bytes); }
};

inline std::vector<ScratchAccess> find_scratch_accesses(nir_function_impl *function)
{
    std::vector<ScratchAccess> accesses;
    nir_foreach_block (block, function) {
        nir_foreach_instr (instruction, block) {
            if (instruction->type != nir_instr_type_intrinsic)
                continue;
            nir_intrinsic_instr *intrinsic = nir_instr_as_intrinsic(instruction);
            if (intrinsic->intrinsic == nir_intrinsic_load_scratch ||
                intrinsic->intrinsic == nir_intrinsic_store_scratch)
                accesses.push_back({intrinsic});
        }
    }
    return accesses;
}

} // namespace gensw::nir
