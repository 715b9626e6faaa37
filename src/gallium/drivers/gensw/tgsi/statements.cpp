#include "tgsi/statements.hpp"

#include "tgsi/validate.hpp"

#include "tgsi/tgsi_info.h"
#include "tgsi/tgsi_strings.h"
#include "util/format/u_format.h"

namespace gensw::tgsi {
namespace {

constexpr std::string_view channel_names = "XYZW";
constexpr uint32_t max_array = 1023, max_label = (1 << 24) - 1; // what tokens hold

std::optional<tgsi_file_type> accept_file(Scanner &scanner)
{
    for (unsigned file = 0; file < TGSI_FILE_COUNT; file++)
        if (scanner.accept_word(tgsi_file_name(file)))
            return tgsi_file_type(file);
    return std::nullopt;
}

tgsi_file_type parse_file(Scanner &scanner)
{
    const std::optional<tgsi_file_type> file = accept_file(scanner);
    if (!file)
        scanner.fail("a register such as TEMP[0]");
    return *file;
}

std::optional<pipe_format> accept_format(Scanner &scanner)
{
    const std::string word = scanner.peek_word();
    for (unsigned format = 0; format < PIPE_FORMAT_COUNT; format++)
        if (word == util_format_name(pipe_format(format)) && scanner.accept_word(word))
            return pipe_format(format);
    return std::nullopt;
}

std::vector<uint8_t> parse_channels(Scanner &scanner)
{
    const std::string word = scanner.peek_word();
    if (word.empty() || word.find_first_not_of(channel_names) != word.npos)
        scanner.fail("channels from x, y, z and w");
    scanner.accept_word(word);
    std::vector<uint8_t> channels;
    for (const char name : word)
        channels.push_back(channel_names.find(name));
    return channels;
}

uint8_t parse_mask(Scanner &scanner)
{
    if (!scanner.accept("."))
        return TGSI_WRITEMASK_XYZW;
    uint8_t mask = 0;
    for (const uint8_t channel : parse_channels(scanner)) {
        if (mask >> channel)
            throw Error("a write mask names its channels once each, in the order xyzw");
        mask |= 1 << channel;
    }
    return mask;
}

std::array<uint8_t, 4> parse_swizzle(Scanner &scanner)
{
    const std::vector<uint8_t> channels = parse_channels(scanner);
    if (channels.size() == 1)
        return {channels[0], channels[0], channels[0], channels[0]};
    if (channels.size() != channel_count)
        throw Error("a swizzle names one channel or four");
    return {channels[0], channels[1], channels[2], channels[3]};
}

uint16_t parse_array(Scanner &scanner)
{
    const uint16_t array = scanner.number("an array's number", max_array);
    scanner.expect(")");
    return array;
}

// Behind the opening bracket.
Index parse_index(Scanner &scanner)
{
    Index index;
    if (const std::optional<tgsi_file_type> file = accept_file(scanner);
        file.value_or(TGSI_FILE_NULL) != TGSI_FILE_NULL) {
        index.base_file = *file;
        scanner.expect("[");
        index.base_register = int16_t(scanner.number("an index", max_index));
        scanner.expect("]");
        index.base_channel = scanner.accept(".") ? parse_swizzle(scanner)[0] : 0;
        if (const int sign = scanner.accept("+") ? 1 : scanner.accept("-") ? -1 : 0)
            index.offset = sign * scanner.number("an index", max_index);
    } else {
        index.offset = scanner.number("an index", max_index);
    }
    scanner.expect("]");
    return index;
}

Operand parse_register(Scanner &scanner)
{
    Operand operand{.file = parse_file(scanner)};
    scanner.expect("[");
    operand.index = parse_index(scanner);
    if (scanner.accept("[")) {
        operand.dimension = operand.index;
        operand.index = parse_index(scanner);
    }
    if (scanner.accept("("))
        operand.array = parse_array(scanner);
    return operand;
}

Operand parse_destination(Scanner &scanner)
{
    Operand operand = parse_register(scanner);
    operand.mask = parse_mask(scanner);
    return operand;
}

Operand parse_source(Scanner &scanner)
{
    const bool negate = scanner.accept("-"), absolute = scanner.accept("|");
    Operand operand = parse_register(scanner);
    operand.negate = negate;
    operand.absolute = absolute;
    if (scanner.accept("."))
        operand.swizzle = parse_swizzle(scanner);
    if (absolute)
        scanner.expect("|");
    return operand;
}

Instruction parse_mnemonic(Scanner &scanner)
{
    const std::string word = scanner.peek_word();
    std::string_view name = word;
    const auto strip = [&](std::string_view suffix) {
        const bool has_it = name.ends_with(suffix);
        name.remove_suffix(has_it ? suffix.size() : 0);
        return has_it;
    };
    const bool precise = strip("_PRECISE"), saturate = strip("_SAT");
    for (unsigned opcode = 0; !name.empty() && opcode < TGSI_OPCODE_LAST; opcode++)
        if (name == tgsi_get_opcode_name(tgsi_opcode(opcode)) && scanner.accept_word(word))
            return {.opcode = tgsi_opcode(opcode), .saturate = saturate, .precise = precise};
    scanner.fail("an opcode");
}

void parse_memory_option(Scanner &scanner, Instruction &instruction)
{
    if (const auto qualifier = scanner.accept_name(tgsi_memory_names))
        instruction.qualifiers |= 1 << *qualifier;
    else if (const auto target = scanner.accept_name<tgsi_texture_type>(tgsi_texture_names))
        instruction.target = *target;
    else if (const auto format = accept_format(scanner))
        instruction.format = *format;
    else
        scanner.fail("a memory qualifier, a texture target or a format");
}

void parse_range(Scanner &scanner, Declaration &declaration)
{
    declaration.first = scanner.number("an index", max_index);
    declaration.last = scanner.accept("..") ? scanner.number("an index", max_index) : declaration.first;
    scanner.expect("]");
}

bool accept_image_attribute(Scanner &scanner, Declaration &declaration)
{
    if (const auto target = scanner.accept_name<tgsi_texture_type>(tgsi_texture_names))
        declaration.target = *target;
    else if (const auto type = scanner.accept_name<tgsi_return_type>(tgsi_return_type_names))
        declaration.return_type = *type;
    else if (const auto format = accept_format(scanner))
        declaration.format = *format;
    else if (scanner.accept_word("WR"))
        declaration.writable = true;
    else
        return scanner.accept_word("RAW");
    return true;
}

void parse_attribute(Scanner &scanner, Declaration &declaration)
{
    constexpr std::string_view memory_types[] = {"GLOBAL", "SHARED", "PRIVATE", "INPUT"};
    const tgsi_file_type file = declaration.file;
    if (file == TGSI_FILE_MEMORY) {
        declaration.memory = scanner.name<tgsi_memory_type>(memory_types, "GLOBAL, SHARED, PRIVATE or INPUT");
    } else if (file == TGSI_FILE_SYSTEM_VALUE || file == TGSI_FILE_INPUT || file == TGSI_FILE_OUTPUT) {
        declaration.semantic =
            scanner.name<tgsi_semantic>(tgsi_semantic_names, "a system value such as THREAD_ID");
    } else if (file == TGSI_FILE_IMAGE || file == TGSI_FILE_SAMPLER_VIEW) {
        if (!accept_image_attribute(scanner, declaration))
            scanner.fail("a texture target, a format, a return type or WR");
    } else if (scanner.accept_word("ARRAY")) {
        scanner.expect("(");
        declaration.array = parse_array(scanner);
    } else if (!scanner.accept_word(file == TGSI_FILE_BUFFER ? "ATOMIC" : "LOCAL")) {
        scanner.fail(fmt::format("an attribute of {}", tgsi_file_name(file)));
    }
}

uint64_t parse_component(Scanner &scanner, tgsi_imm_type type)
{
    const std::string what = fmt::format("a number of type {}", tgsi_immediate_type_names[type]);
    switch (type) {
    case TGSI_IMM_FLOAT32: return scanner.bits<float>(what);
    case TGSI_IMM_UINT32: return scanner.bits<uint32_t>(what);
    case TGSI_IMM_INT32: return scanner.bits<int32_t>(what);
    case TGSI_IMM_FLOAT64: return scanner.bits<double>(what);
    case TGSI_IMM_UINT64: return scanner.bits<uint64_t>(what);
    default: return scanner.bits<int64_t>(what);
    }
}

} // namespace

Property parse_property(Scanner &scanner)
{
    const auto name = scanner.name<tgsi_property_name>(tgsi_property_names, "a property");
    if (name == TGSI_PROPERTY_NEXT_SHADER)
        return {name, scanner.name<uint32_t>(tgsi_processor_type_names, "a kind of shader")};
    return {name, uint32_t(scanner.number("a property's value", INT32_MAX))};
}

Declaration parse_declaration(Scanner &scanner)
{
    Declaration declaration{.file = parse_file(scanner)};
    scanner.expect("[");
    parse_range(scanner, declaration);
    if (declaration.first == declaration.last && scanner.accept("[")) {
        declaration.buffer = declaration.first;
        parse_range(scanner, declaration);
    }
    parse_mask(scanner); // only a hint
    while (scanner.accept(","))
        parse_attribute(scanner, declaration);
    return declaration;
}

Immediate parse_immediate(Scanner &scanner, size_t expected_number)
{
    if (scanner.accept("[")) {
        if (size_t(scanner.number("an index", max_index)) != expected_number)
            throw Error("immediates are numbered in order, so this one is IMM[{}]", expected_number);
        scanner.expect("]");
    }
    Immediate immediate{
        scanner.name<tgsi_imm_type>(tgsi_immediate_type_names, "a type such as FLT32 or UINT32")};
    scanner.expect("{");
    for (unsigned channel = 0; channel < channel_count;) {
        if (channel > 0 && !scanner.accept(","))
            scanner.fail(fmt::format("',' and {} numbers in all", immediate.is_wide() ? 2 : 4));
        const uint64_t bits = parse_component(scanner, immediate.type);
        immediate.words[channel++] = uint32_t(bits);
        if (immediate.is_wide())
            immediate.words[channel++] = uint32_t(bits >> 32);
    }
    scanner.expect("}");
    return immediate;
}

Instruction parse_instruction(Scanner &scanner)
{
    Instruction instruction = parse_mnemonic(scanner);
    check_supported(instruction.opcode);
    const tgsi_opcode_info &info = *tgsi_get_opcode_info(instruction.opcode);
    const unsigned count = info.num_dst + info.num_src;
    const auto wrong_count = [&] {
        return Error("{} takes {} operand{}", tgsi_get_opcode_name(instruction.opcode), count,
                     count == 1 ? "" : "s");
    };
    for (unsigned i = 0; i < count; i++) {
        if (scanner.at_end())
            throw wrong_count();
        if (i > 0)
            scanner.expect(",");
        if (i < info.num_dst)
            instruction.dst.push_back(parse_destination(scanner));
        else
            instruction.src.push_back(parse_source(scanner));
    }

    if (info.is_tex) {
        scanner.expect(",");
        instruction.target = scanner.name<tgsi_texture_type>(tgsi_texture_names, "a texture target");
    }
    while (scanner.accept(",")) {
        if (!accesses_memory(instruction.opcode))
            throw wrong_count();
        parse_memory_option(scanner, instruction);
    }
    if (info.is_branch && scanner.accept(":"))
        instruction.label = scanner.number("a label", max_label);
    return instruction;
}

} // namespace gensw::tgsi
