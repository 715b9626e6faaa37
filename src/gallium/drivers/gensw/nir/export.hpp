#pragma once

#include "tgsi/code.hpp"

struct nir_shader;

namespace gensw::nir {

// The shader is as optimise() leaves it. Throws an Error that names what TGSI cannot carry.
tgsi::Code export_code(nir_shader *shader);

} // namespace gensw::nir
