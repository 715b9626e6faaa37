#pragma once

#include "eu/ir.hpp"
#include "tgsi/shader.hpp"

namespace gensw::tgsi {

// Validates the shader and gives its EU code, unoptimised, in loop-closed form: no value of a loop is read
// after it. Throws an Error that names the construct that it refuses.
eu::Program import(const Shader &shader);

} // namespace gensw::tgsi
