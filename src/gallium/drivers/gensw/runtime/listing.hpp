// The stages of a kernel as text, without a launch. They are compiled for one supposed launch, so that the
// same shader always gives the same text: a large range, a separate buffer behind each pointer, images of
// four 8-bit channels, and samplers that take the nearest texel.
#pragma once

#include "passes/specialisation.hpp"

namespace gensw::tgsi {
struct Shader;
}

namespace gensw::runtime {

// The offsets of the 64-bit arguments that a kernel reads. Any of them may be a pointer.
std::vector<uint32_t> wide_arguments(const eu::Program &prepared);

class Listing {
public:
    static constexpr eu::Size3 usual_group_size{64, 1, 1};

    // A size that the shader requires comes before `group_size`.
    explicit Listing(const tgsi::Shader &shader, eu::Size3 group_size = usual_group_size);

    // Before any pass that depends on a launch.
    const eu::Program &prepared() const { return prepared_; }

    // As both executors get it.
    std::string eu_code() const;

    // At this SIMD width, or at the one that the simulator would choose.
    std::string gen_code(unsigned width = 0) const;

    struct HostCode {
        std::string llvm, assembly;
    };
    HostCode host_code() const;

    // One of the above, by its name for `gensw compile --emit`. Throws an Error for any other.
    std::string stage(std::string_view name, unsigned gen_width = 0) const;

private:
    eu::Program prepared_;
    eu::Size3 group_size_;
    passes::Specialisation facts_;
};

} // namespace gensw::runtime
