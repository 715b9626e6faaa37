#include "tgsi/images.hpp"

#include "tgsi/dialect.hpp"
#include "tgsi/importer.hpp"
#include "util/error.hpp"

#include "tgsi/tgsi_info.h"
#include "tgsi/tgsi_strings.h"

#include <algorithm>

namespace gensw::tgsi {
namespace {

using eu::Function;
using eu::imm;
using eu::Type;

struct ImageOpcode {
    tgsi_opcode opcode;
    Function function;
    // A letter an operand, destination first: a Value, the Coordinates, a Texture (SVIEW), an Image, Either
    // of those two, or a Sampler.
    std::string_view operands;
};

constexpr ImageOpcode image_opcodes[] = {
    {TGSI_OPCODE_SAMPLE, Function::Sample, "VCTS"},
    {TGSI_OPCODE_SAMPLE_I, Function::Fetch, "VCT"},
    {TGSI_OPCODE_SVIEWINFO, Function::ImageInfo, "VVT"},
    {TGSI_OPCODE_SAMPLE_INFO, Function::ImageInfo, "VEV"},
    {TGSI_OPCODE_LOAD, Function::Fetch, "VIC"},
    {TGSI_OPCODE_STORE, Function::TypedWrite, "ICV"},
    {TGSI_OPCODE_RESQ, Function::ImageInfo, "VI"},
};

const ImageOpcode *find_image_opcode(tgsi_opcode opcode)
{
    const ImageOpcode *row = std::ranges::find(image_opcodes, opcode, &ImageOpcode::opcode);
    return row == std::end(image_opcodes) ? nullptr : row;
}

const Operand &operand_at(const Instruction &instruction, size_t position)
{
    return position == 0 ? instruction.dst[0] : instruction.src[position - 1];
}

const Operand &find_operand(const Instruction &instruction, const char *letters)
{
    return operand_at(instruction, find_image_opcode(instruction.opcode)->operands.find_first_of(letters));
}

// What the position needs, or null if the operand is that.
const char *unmet_need(char letter, const Operand &operand)
{
    const bool is_texture = operand.file == TGSI_FILE_SAMPLER_VIEW,
               is_image = operand.file == TGSI_FILE_IMAGE;
    switch (letter) {
    case 'T': return is_texture ? nullptr : "an SVIEW";
    case 'I': return is_image ? nullptr : "an IMAGE";
    case 'E': return is_texture || is_image ? nullptr : "an SVIEW or an IMAGE";
    case 'S': return operand.file == TGSI_FILE_SAMPLER ? nullptr : "a SAMP";
    default: return names_image_unit(operand) ? "a value" : nullptr;
    }
}

std::vector<eu::Operand> read_coordinates(Importer &importer, const Instruction &instruction, Type type)
{
    std::vector<eu::Operand> coordinates(3, imm(type, 0));
    const unsigned axes = axis_count(importer.declaration(find_operand(instruction, "TI")).target);
    for (unsigned axis = 0; axis < axes; axis++)
        coordinates[axis] = importer.read(find_operand(instruction, "C"), axis, type);
    return coordinates;
}

Results import_query(Importer &importer, tgsi_opcode opcode, const eu::Message &message)
{
    const auto info = importer.builder.send(message, {}, Type::UD, 5);
    const eu::Operand one = imm(Type::UD, 1); // level, or sample
    if (opcode != TGSI_OPCODE_SAMPLE_INFO)
        return {info[0], info[1], info[2], one};
    Results results{one, one, one, one};
    results[channel_type_channel] = info[3];
    results[channel_order_channel] = info[4];
    return results;
}

Results import_read(Importer &importer, const Instruction &instruction, eu::Message message)
{
    const bool samples = message.function == Function::Sample;
    if (samples)
        message.sampler = uint16_t(find_operand(instruction, "S").index.offset);
    const Operand &image = find_operand(instruction, "TI");
    const tgsi_return_type returned = importer.declaration(image).return_type;
    const bool is_integer = image.file == TGSI_FILE_IMAGE || returned == TGSI_RETURN_TYPE_SINT ||
                            returned == TGSI_RETURN_TYPE_UINT;
    const auto color =
        importer.builder.send(message, read_coordinates(importer, instruction, samples ? Type::F : Type::D),
                              is_integer ? Type::UD : Type::F, channel_count);
    const auto [x, y, z, w] = image.swizzle;
    return {color[x], color[y], color[z], color[w]};
}

} // namespace

unsigned axis_count(tgsi_texture_type target)
{
    switch (target) {
    case TGSI_TEXTURE_BUFFER:
    case TGSI_TEXTURE_1D: return 1;
    case TGSI_TEXTURE_1D_ARRAY:
    case TGSI_TEXTURE_2D:
    case TGSI_TEXTURE_RECT: return 2;
    case TGSI_TEXTURE_2D_ARRAY:
    case TGSI_TEXTURE_3D: return 3;
    default: return 0;
    }
}

bool names_image_unit(const Operand &operand)
{
    return operand.file == TGSI_FILE_SAMPLER_VIEW || operand.file == TGSI_FILE_IMAGE ||
           operand.file == TGSI_FILE_SAMPLER;
}

bool is_image_instruction(const Instruction &instruction)
{
    if (!find_image_opcode(instruction.opcode))
        return false;
    return !accesses_memory(instruction.opcode) || resource(instruction).file == TGSI_FILE_IMAGE;
}

void check_image_instruction(const Instruction &instruction, const Symbols &symbols)
{
    const std::string_view letters = find_image_opcode(instruction.opcode)->operands;
    for (size_t position = 0; position < letters.size(); position++)
        if (const char *need = unmet_need(letters[position], operand_at(instruction, position)))
            throw Error("operand {} of {} must be {}", position + 1, tgsi_get_opcode_name(instruction.opcode),
                        need);
    const tgsi_texture_type target = symbols.find(find_operand(instruction, "TIE"))->target;
    if (!axis_count(target))
        throw Error("{} images are not supported", tgsi_texture_names[target]);
}

void import_image_instruction(Importer &importer, const Instruction &instruction)
{
    const Operand &image = find_operand(instruction, "TIE");
    const eu::Message message{.function = find_image_opcode(instruction.opcode)->function,
                              .space = image.file == TGSI_FILE_IMAGE ? eu::Space::Image : eu::Space::Texture,
                              .binding = uint16_t(image.index.offset)};
    if (message.function == Function::ImageInfo)
        return importer.write(instruction, import_query(importer, instruction.opcode, message));
    if (message.function != Function::TypedWrite)
        return importer.write(instruction, import_read(importer, instruction, message));

    std::vector<eu::Operand> sources = read_coordinates(importer, instruction, Type::D);
    for (unsigned channel = 0; channel < channel_count; channel++)
        sources.push_back(importer.read(find_operand(instruction, "V"), channel, Type::UD));
    importer.builder.send(message, std::move(sources));
}

} // namespace gensw::tgsi
