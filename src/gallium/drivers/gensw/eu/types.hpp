#pragma once

#include <cstdint>
#include <string_view>

namespace gensw::eu {

// Gen's operand types, plus one bit a lane for flag registers.
enum class Type : uint8_t { UB, B, UW, W, UD, D, UQ, Q, HF, F, DF, Flag };

inline constexpr std::string_view type_names[] = {"UB", "B", "UW", "W", "UD", "D",
                                                  "UQ", "Q", "HF", "F", "DF", "flag"};

constexpr std::string_view name(Type type)
{
    return type_names[unsigned(type)];
}

constexpr unsigned bits(Type type)
{
    constexpr uint8_t table[] = {8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 1};
    return table[unsigned(type)];
}

constexpr unsigned bytes(Type type)
{
    return bits(type) / 8;
}

constexpr bool is_integer(Type type)
{
    return type <= Type::Q;
}

constexpr bool is_float(Type type)
{
    return type >= Type::HF && type <= Type::DF;
}

constexpr bool is_signed(Type type)
{
    return is_integer(type) && unsigned(type) % 2 == 1;
}

constexpr Type integer_type(unsigned width, bool with_sign = false)
{
    return Type((width == 8 ? 0 : width == 16 ? 2 : width == 32 ? 4 : 6) + with_sign);
}

// The unsigned type of the same size; a flag stays a flag.
constexpr Type raw_type(Type type)
{
    return type == Type::Flag ? type : integer_type(bits(type));
}

constexpr uint64_t all_ones(Type type)
{
    return ~uint64_t{0} >> (64 - bits(type));
}

constexpr int64_t sign_extend(uint64_t value, Type type)
{
    return int64_t(value << (64 - bits(type))) >> (64 - bits(type));
}

} // namespace gensw::eu
