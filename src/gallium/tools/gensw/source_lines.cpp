#include "source_lines.hpp"

#include "machine/sources.hpp"

#include "sim/report/source_marks.hpp"
#include "tgsi/code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace gensw::cli {
namespace {

std::optional<uint32_t> marked_site(const tgsi::Code &code, const tgsi::Instruction &store)
{
    const auto is_immediate = [](const tgsi::Operand &source) { return source.file == TGSI_FILE_IMMEDIATE; };
    if (store.opcode != TGSI_OPCODE_STORE || !std::ranges::all_of(store.src, is_immediate))
        return std::nullopt;
    const auto word = [&](unsigned source, unsigned channel) -> uint64_t {
        return code.immediates[store.src[source].index.offset].words[store.src[source].swizzle[channel]];
    };
    return sim::MarkAddress::is_mark(word(0, 1) << 32 | word(0, 0)) ? std::optional(word(1, 0))
                                                                    : std::nullopt;
}

std::vector<std::string> lines_of(const std::string &text)
{
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

// Without its indentation, and without what would end a comment or steer a terminal.
std::string quotable(std::string line)
{
    std::ranges::replace_if(
        line, [](unsigned char letter) { return letter < ' '; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    return line.erase(0, line.find_first_not_of(' '));
}

} // namespace

tgsi::Shader with_marks_as_lines(tgsi::Shader shader, const std::string &records)
{
    Sources sources;
    for (const std::string &line : lines_of(records))
        sources.add(std::get<sim::Source>(sim::decode(line)));

    tgsi::Code code = tgsi::decode(shader.tokens);
    uint32_t line = 0;
    for (tgsi::Instruction &instruction : code.instructions) {
        if (const std::optional<uint32_t> site = marked_site(code, instruction)) {
            const Location location = sources.locate(shader.name, *site);
            line = location.file.empty() ? location.line : 0;
        }
        instruction.line = line;
    }
    std::erase_if(code.instructions,
                  [&](const tgsi::Instruction &instruction) { return marked_site(code, instruction); });
    shader.tokens = encode(code);
    shader.lines = source_lines(code);
    return shader;
}

std::string quote_source(const std::string &listing, const std::string &source)
{
    constexpr std::string_view directive = ".line ", option = " line=";
    const std::vector<std::string> source_lines = lines_of(source);
    std::string result;
    size_t last_quoted = 0;
    const auto quote = [&](std::string_view comment_sign, const std::string &digits) {
        const size_t number = std::stoul(digits);
        if (number > 0 && number <= source_lines.size() && std::exchange(last_quoted, number) != number)
            result += fmt::format("{} {}: {}\n", comment_sign, number, quotable(source_lines[number - 1]));
    };
    for (const std::string &line : lines_of(listing)) {
        const size_t end = line.find(option);
        if (end != line.npos)
            quote("//", line.substr(end + option.size()));
        if (line.starts_with(directive))
            quote(";", line.substr(directive.size()));
        else
            result += line.substr(0, end) + '\n';
    }
    return result;
}

} // namespace gensw::cli
