#include "tgsi/text.hpp"

#include "eu/text.hpp"
#include "tgsi/code.hpp"

#include "tgsi/tgsi_dump.h"
#include "tgsi/tgsi_strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace gensw::tgsi {
namespace {

std::string print_header(const Shader &shader)
{
    std::string text = fmt::format(".gensw {}\n.name {}\n", text_version, plain_name(shader.name));
    if (shader.local_bytes)
        text += fmt::format(".local {}\n", shader.local_bytes);
    if (shader.private_bytes)
        text += fmt::format(".private {}\n", shader.private_bytes);
    for (const eu::Sampler &sampler : shader.inline_samplers)
        text += eu::print(sampler) + '\n';
    return text;
}

// Mesa's text has no spelling for a NaN's payload, but a float may be given by its bits.
std::string print_single(uint32_t bits)
{
    const float value = std::bit_cast<float>(bits);
    return std::isnormal(value) || bits == 0 ? fmt::format("{}", value) : fmt::format("{:#010x}", bits);
}

// Mesa's dump rounds floats. This prints the shortest text that reads back exactly.
std::string print_immediate(Immediate immediate, size_t number)
{
    const auto wide = std::bit_cast<std::array<uint64_t, 2>>(immediate.words);
    const auto is_plain_double = [](uint64_t bits) {
        return std::isnormal(std::bit_cast<double>(bits)) || bits == 0;
    };
    if (immediate.type == TGSI_IMM_FLOAT64 && !std::ranges::all_of(wide, is_plain_double))
        immediate.type = TGSI_IMM_UINT64;

    const auto component = [&](unsigned i) {
        switch (immediate.type) {
        case TGSI_IMM_FLOAT32: return print_single(immediate.words[i]);
        case TGSI_IMM_INT32: return std::to_string(int32_t(immediate.words[i]));
        case TGSI_IMM_UINT32: return std::to_string(immediate.words[i]);
        case TGSI_IMM_FLOAT64: return fmt::format("{}", std::bit_cast<double>(wide[i]));
        case TGSI_IMM_INT64: return std::to_string(int64_t(wide[i]));
        default: return std::to_string(wide[i]);
        }
    };
    std::string text =
        fmt::format("IMM[{}] {} {{{}", number, tgsi_immediate_type_names[immediate.type], component(0));
    for (unsigned i = 1; i < (immediate.is_wide() ? wide.size() : channel_count); i++)
        text += ", " + component(i);
    return text + "}\n";
}

std::string mesa_dump(const Code &code)
{
    const std::vector<tgsi_token> tokens = encode(code);
    std::string text(32 * tokens.size(), '\0');
    while (!tgsi_dump_str(tokens.data(), 0, text.data(), text.size()))
        text.resize(2 * text.size());
    text.resize(text.find('\0'));
    return text;
}

} // namespace

std::string plain_name(std::string_view name)
{
    std::string plain(name.empty() ? "_" : name);
    const auto is_odd = [](char c) {
        return !(c >= '0' && c <= '9') && !((c | ' ') >= 'a' && (c | ' ') <= 'z');
    };
    std::ranges::replace_if(plain, is_odd, '_');
    return plain;
}

std::string print(const Shader &shader)
{
    Code code = decode(shader.tokens);
    std::string text = print_header(shader) + mesa_dump({code.properties, code.declarations});
    for (size_t number = 0; number < code.immediates.size(); number++)
        text += print_immediate(code.immediates[number], number);

    const bool needs_numbers = std::ranges::count(code.instructions, TGSI_OPCODE_CAL, &Instruction::opcode);
    const std::string listing = mesa_dump({.instructions = std::move(code.instructions)});
    uint32_t source_line = 0;
    for (size_t start = listing.find('\n') + 1, number = 0; start < listing.size(); number++) {
        const size_t end = listing.find('\n', start) + 1;
        const size_t first = needs_numbers ? start : listing.find(':', start) + 2;
        if (number < shader.lines.size() &&
            std::exchange(source_line, shader.lines[number]) != shader.lines[number])
            text += fmt::format(".line {}\n", source_line);
        text.append(listing, first, end - first);
        start = end;
    }
    return text;
}

} // namespace gensw::tgsi
