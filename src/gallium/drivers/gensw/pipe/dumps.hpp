// GENSW_DUMP_DIR and GENSW_REPLACE_DIR. A kernel's files are called NAME-HASH.STAGE, by the hash of its TGSI.
#pragma once

#include "tgsi/shader.hpp"

namespace gensw::pipe {

// Each saves the stages that GENSW_DUMP_STAGES names, if GENSW_DUMP_DIR is set. A failure is only a warning.
void dump_kernel(std::span<const std::byte> serialized_nir) noexcept;
void dump_kernel(const tgsi::Shader &shader) noexcept;

// What GENSW_REPLACE_DIR holds for this shader, or else the shader. Throws an Error if the file is wrong.
tgsi::Shader with_replacement(tgsi::Shader shader);

} // namespace gensw::pipe
