#include "nir/translate.hpp"

#include "nir.h"

namespace gensw::nir {

// Clover's cache of libclc ignores these, so a change here needs a new cache folder.
const nir_shader_compiler_options *compiler_options()
{
    static constexpr nir_shader_compiler_options options = {
        // These two pick libclc's functions; NIR's operations of the same names are not OpenCL's.
        .lower_fmod = true,
        .lower_ldexp = true,
        // Leaves the global id whole, so that we can compute it in 32 bits.
        .has_cs_global_id = true,
        .use_scoped_barrier = true,
    };
    return &options;
}

} // namespace gensw::nir
