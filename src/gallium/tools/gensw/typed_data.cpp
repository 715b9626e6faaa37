#include "typed_data.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace gensw::cli {
namespace {

constexpr size_t max_bytes = 1 << 30;

template <class Number>
Number to_number(std::string_view text)
{
    Number value{};
    std::from_chars_result result = std::from_chars(text.begin(), text.end(), value);
    if constexpr (std::is_integral_v<Number>)
        if (text.starts_with("0x"))
            result = std::from_chars(text.begin() + 2, text.end(), value, 16);
    if (result.ec != std::errc() || result.ptr != text.end())
        throw Error("'{}' is not a number that fits", text);
    return value;
}

struct ElementType {
    std::string_view name;
    size_t bytes;
    void (*parse)(std::string_view text, std::byte *element);
    std::string (*print)(const std::byte *element);
};

template <class Number>
constexpr ElementType element_type(std::string_view name)
{
    const auto parse = [](std::string_view text, std::byte *element) {
        const auto value = to_number<Number>(text);
        std::memcpy(element, &value, sizeof value);
    };
    const auto print = [](const std::byte *element) {
        Number value;
        std::memcpy(&value, element, sizeof value);
        return fmt::format("{}", +value);
    };
    return {name, sizeof(Number), parse, print};
}

constexpr ElementType types[] = {
    element_type<uint8_t>("u8"),   element_type<int8_t>("i8"),    element_type<uint16_t>("u16"),
    element_type<int16_t>("i16"),  element_type<uint32_t>("u32"), element_type<int32_t>("i32"),
    element_type<uint64_t>("u64"), element_type<int64_t>("i64"),  element_type<float>("f32"),
    element_type<double>("f64"),
};

std::vector<std::byte> parse_values(const ElementType &type, std::string_view list)
{
    std::vector<std::byte> bytes;
    for (size_t start = 0; start <= list.size();) {
        const size_t end = std::min(list.find(',', start), list.size());
        bytes.resize(bytes.size() + type.bytes);
        type.parse(list.substr(start, end - start), &bytes[bytes.size() - type.bytes]);
        start = end + 1;
    }
    return bytes;
}

} // namespace

TypedData::TypedData(const std::string &text)
try {
    const std::string_view shape = std::string_view(text).substr(0, text.find('='));
    const std::string_view name = shape.substr(0, shape.find('['));
    has_brackets = name != shape;
    type = std::ranges::find(types, name, &ElementType::name) - types;
    if (type == std::size(types) || (has_brackets && !shape.ends_with(']')))
        throw Error(
            "write TYPE=VALUE, TYPE[]=VALUES or TYPE[COUNT], where TYPE is u8 to u64, i8 to i64, f32 or f64");
    element_bytes = types[type].bytes;
    if (shape != text)
        bytes = parse_values(types[type], std::string_view(text).substr(shape.size() + 1));

    const size_t given = bytes.size();
    if (shape.size() > name.size() + 2) {
        const auto count = to_number<uint32_t>(shape.substr(name.size() + 1, shape.size() - name.size() - 2));
        if (count * element_bytes < given || count * element_bytes > max_bytes)
            throw Error("a buffer holds its values, and at most {} bytes", max_bytes);
        bytes.resize(count * element_bytes);
    }
    if (bytes.empty())
        throw Error("it needs a count or values");
    for (size_t at = given; given && at < bytes.size(); at++)
        bytes[at] = bytes[at - given];
} catch (const Error &error) {
    throw Error("in '{}': {}", text, error.what());
}

std::string TypedData::print() const
{
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += element_bytes)
        text += (at ? " " : "") + types[type].print(&bytes[at]);
    return text;
}

} // namespace gensw::cli
