#include "colour.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <utility>

namespace gensw::cli {
namespace {

enum Style { plain = 0, bold = 1, faint = 2, magenta = 35, cyan = 36 };

bool is_in_word(unsigned char letter)
{
    return std::isalnum(letter) || letter == '_' || letter == '.' || letter == '%';
}

// TEMP[0], ssa_1, g2, f3, %4 or zmm5.
bool is_register(std::string_view word, std::string_view after)
{
    const std::string_view stem = word.substr(0, word.find_first_of("0123456789"));
    return after.starts_with('[') || word.starts_with('%') ||
           (stem != word && (stem == "ssa_" || stem == "g" || stem == "f" || stem.ends_with("mm")));
}

std::string painted(std::string_view text, Style style)
{
    return style == plain || text.empty() ? std::string(text)
                                          : fmt::format("\x1b[{}m{}\x1b[0m", int(style), text);
}

std::string coloured_line(std::string_view line)
{
    const size_t comment =
        std::min({line.find("; "), line.find("//"), line.find("/*"), line.find("# "), line.size()});
    std::string result;
    bool has_opcode = false;
    for (std::string_view rest = line.substr(0, comment); !rest.empty();) {
        const std::string_view word =
            rest.substr(0, std::max<size_t>(std::ranges::find_if_not(rest, is_in_word) - rest.begin(), 1));
        rest.remove_prefix(word.size());
        const unsigned char first = word[0];
        if (is_in_word(first) && is_register(word, rest))
            result += painted(word, cyan);
        else if (std::isdigit(first))
            result += painted(word, magenta);
        else
            result += painted(word, is_in_word(first) && !std::exchange(has_opcode, true) ? bold : plain);
    }
    return result + painted(line.substr(comment), faint);
}

} // namespace

bool wants_colour()
{
    const char *refusal = std::getenv("NO_COLOR"), *terminal = std::getenv("TERM");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           !(terminal && terminal == std::string_view("dumb"));
}

std::string coloured(std::string_view listing)
{
    std::string result;
    for (size_t start = 0; start < listing.size();) {
        const size_t end = std::min(listing.find('\n', start), listing.size());
        result += coloured_line(listing.substr(start, end - start)) + '\n';
        start = end + 1;
    }
    return result;
}

} // namespace gensw::cli
