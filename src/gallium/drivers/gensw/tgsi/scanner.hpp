#pragma once

#include "util/error.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

namespace gensw::tgsi {

// Reads the words, numbers and punctuation of one line. As in Mesa, case and blanks do not count.
class Scanner {
public:
    explicit Scanner(std::string_view line) : rest_(line) { skip(0); }

    bool at_end() const { return rest_.empty(); }
    bool at_digit() const { return !at_end() && is_digit(rest_[0]); }

    [[noreturn]] void fail(std::string_view wanted) const
    {
        if (at_end())
            throw Error("expected {} at the end of the line", wanted);
        throw Error("expected {}, not '{}'", wanted, rest_.substr(0, std::clamp<size_t>(word_size(), 1, 40)));
    }

    bool accept(std::string_view punctuation)
    {
        return rest_.starts_with(punctuation) && skip(punctuation.size());
    }

    void expect(std::string_view punctuation)
    {
        if (!accept(punctuation))
            fail(fmt::format("'{}'", punctuation));
    }

    bool accept_word(std::string_view wanted)
    {
        return std::ranges::equal(rest_.substr(0, word_size()), wanted, {}, upper, upper) &&
               skip(wanted.size());
    }

    // In capitals, and without moving past it.
    std::string peek_word() const
    {
        std::string word(rest_.substr(0, word_size()));
        std::ranges::transform(word, word.begin(), upper);
        return word;
    }

    std::string_view word(std::string_view what)
    {
        const std::string_view text = rest_.substr(0, word_size());
        if (text.empty())
            fail(what);
        skip(text.size());
        return text;
    }

    // The position of the next word among `names`.
    template <class Enum = unsigned>
    std::optional<Enum> accept_name(const auto &names)
    {
        for (size_t i = 0; i < std::size(names); i++)
            if (is_named(names[i]) && accept_word(names[i]))
                return Enum(i);
        return std::nullopt;
    }

    template <class Enum>
    Enum name(const auto &names, std::string_view what)
    {
        const std::optional<Enum> found = accept_name<Enum>(names);
        if (!found)
            fail(what);
        return *found;
    }

    // Hexadecimal gives the bits, which are returned as they are for a float too.
    template <class Number>
    auto bits(std::string_view what)
    {
        using Bits = std::conditional_t<sizeof(Number) == 8, uint64_t, uint32_t>;
        if (rest_.starts_with("0x") || rest_.starts_with("0X"))
            return convert<Bits>(what, 2, 16);
        return std::bit_cast<Bits>(convert<Number>(what, rest_.starts_with('+')));
    }

    int32_t number(std::string_view what, uint32_t most)
    {
        const auto value = convert<uint64_t>(what, 0);
        if (value > most)
            throw Error("{} is at most {}, not {}", what, most, value);
        return int32_t(value);
    }

private:
    // Mesa's tables have gaps.
    static bool is_named(const char *name) { return name; }
    static bool is_named(std::string_view) { return true; }

    static bool is_digit(char c) { return c >= '0' && c <= '9'; }
    static char upper(char c) { return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c; }

    size_t word_size() const
    {
        const auto is_in_word = [](char c) {
            return is_digit(c) || c == '_' || (upper(c) >= 'A' && upper(c) <= 'Z');
        };
        return std::ranges::find_if_not(rest_, is_in_word) - rest_.begin();
    }

    bool skip(size_t count)
    {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t", count), rest_.size()));
        return true;
    }

    template <class Number>
    Number convert(std::string_view what, size_t prefix, auto... base)
    {
        Number value{};
        const auto [end, error] =
            std::from_chars(rest_.data() + prefix, rest_.data() + rest_.size(), value, base...);
        const size_t size = end - rest_.data();
        if (error == std::errc::result_out_of_range)
            throw Error("{} does not fit {}", rest_.substr(0, std::min<size_t>(size, 40)), what);
        if (error != std::errc())
            fail(what);
        skip(size);
        return value;
    }

    std::string_view rest_;
};

} // namespace gensw::tgsi
