// From the NIR that Clover makes of an OpenCL kernel to TGSI.
#pragma once

#include "tgsi/shader.hpp"

#include <cstddef>
#include <span>

struct nir_shader_compiler_options;

namespace gensw::nir {

// For pipe_screen::get_compiler_options. It lives as long as the process.
const nir_shader_compiler_options *compiler_options();

// Takes the blob that follows pipe_binary_program_header. Throws an Error that names the kernel and the
// construct that TGSI cannot carry. May be called from several threads at once. `listing` gets the
// optimised NIR as text.
tgsi::Shader translate(std::span<const std::byte> serialized, std::string *listing = nullptr);

} // namespace gensw::nir
