// EU text on the machine, with one buffer of dwords whose pointer is g0.
#pragma once

#include "sim/machine/grid.hpp"
#include "sim/variants.hpp"

#include "eu/text.hpp"

namespace fixture {

using namespace gensw;

inline eu::Program parse(const std::string &body)
{
    return eu::parse("send.read.input {g0:UQ} 0:UQ 0:UD\npayload.global_id.0 g1:UD\nshl g2:UD g1:UD 2:UD\n" +
                     body);
}

struct Kernel {
    Kernel(const std::string &body, uint32_t items, uint32_t group_size, size_t dwords = 0)
        : variants(parse(body), false), data(dwords ? dwords : items)
    {
        address = reinterpret_cast<std::byte *>(data.data());
        pointer = {0, {address, data.size() * 4}};
        launch = {.group_size = {group_size, 1, 1},
                  .group_count = {items / group_size, 1, 1},
                  .input = std::as_bytes(std::span(&address, 1)),
                  .pointers = {&pointer, 1}};
    }

    sim::Grid grid(unsigned width) { return {variants.program_for(launch, width), launch}; }

    const std::vector<uint32_t> &run(unsigned width)
    {
        sim::Observer nobody;
        sim::run(grid(width), nobody);
        return data;
    }

    sim::Variants variants;
    std::vector<uint32_t> data;
    std::byte *address;
    eu::PointerArgument pointer;
    eu::Launch launch;
};

} // namespace fixture
