// What our OpenCL loader layer and the driver tell each other past Clover.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

struct pipe_compute_state;

namespace gensw::pipe {

// In bytes; zeros mean no gaps.
struct Pitches {
    uint32_t row = 0, slice = 0;
};

// The module exports a function `gensw_link_layer` that returns this. From that call on, the layer checks the
// sizes of images, and Clover is told that any may be as wide as a buffer image.
struct LayerLink {
    const char *(*take_failure)();
    // For the textures that the calling thread makes in user memory.
    void (*set_user_pitches)(Pitches pitches);
    // Shows the driver a kernel that may never be launched.
    void (*kernel_built)(std::span<const std::byte> serialized_nir) noexcept;
    // Each is empty if it fails, and has then told the user why.
    std::optional<std::string> (*listing)(std::span<const std::byte> serialized_nir, std::string_view stage);
    std::optional<uint32_t> (*private_bytes)(std::span<const std::byte> serialized_nir);
};

// Stands for a pipe_binary_program_header in a compute state, because Clover copies a kernel's program twice
// in every launch. The state's req_local_mem then includes the kernel's own variables.
struct ProgramReference {
    uint32_t no_bytes = 0; // where the header has its length
    uint32_t size = 0;
    const char *blob = nullptr;
};

// The driver's end.
const LayerLink &link_layer();
bool has_layer();
Pitches user_pitches();
std::optional<ProgramReference> program_reference(const pipe_compute_state &state);

} // namespace gensw::pipe
