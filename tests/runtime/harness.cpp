#include "harness.hpp"

#include <fmt/core.h>

namespace harness {

void Run::operator()(const char *lanes) const
{
    std::string text = "payload.global_id.0 g10:UD\npayload.global_id.1 g11:UD\n";
    std::vector<std::byte> input;
    std::vector<gensw::eu::PointerArgument> pointers;
    unsigned count = 0;
    const auto add_argument = [&](const auto &value, const char *type) {
        text += fmt::format("send.read.input {{g{}:{}}} 0:UQ {}:UD\n", count++, type, input.size());
        const auto bytes = std::as_bytes(std::span(&value, 1));
        std::copy(bytes.begin(), bytes.end(), std::back_inserter(input));
    };
    for (const gensw::eu::Memory &buffer : buffers) {
        pointers.push_back({uint32_t(input.size()), buffer});
        add_argument(buffer.data, "UQ");
    }
    for (const uint32_t &word : words)
        add_argument(word, "UD");

    setenv("GENSW_LANES", lanes, 1);
    text += code;
    gensw::runtime::CpuKernel(gensw::eu::parse(text), gensw::digest("test", {std::as_bytes(std::span(text))}))
        .launch({.work_dim = 2,
                 .group_size = group,
                 .group_count = {range[0] / group[0], range[1] / group[1], 1},
                 .input = input,
                 .pointers = pointers},
                gensw::trace::Launch("test", gensw::trace::Group("test")));
}

} // namespace harness
