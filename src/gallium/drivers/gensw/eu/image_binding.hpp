// Which of a launch's images and samplers a message means.
#pragma once

#include "eu/launch.hpp"
#include "eu/texel_format.hpp"

namespace gensw::eu {

// The part of a launch's images that code is specialised on. An empty slot has format 0.
struct ImageKinds {
    std::vector<ImageKind> textures, images;
    std::vector<Sampler> samplers;

    bool operator==(const ImageKinds &) const = default;

    // Reuses the memory that it has.
    void assign(const Launch &launch);
};

struct ImageBinding {
    unsigned number; // for Launch::image() and the payload
    ImageKind kind;
    TexelFormat format;
    Sampler sampler; // of a Sample
};

// Throws an Error if either is not bound, or if the format is not supported.
ImageBinding bind_image(const Program &program, const Message &message, const ImageKinds &kinds);

} // namespace gensw::eu
