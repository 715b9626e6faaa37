#include "tgsi/code.hpp"

#include "util/error.hpp"

#include "pipe/p_defines.h"
#include "tgsi/tgsi_parse.h"

#include <bit>

namespace gensw::tgsi {
namespace {

void require(bool holds)
{
    if (!holds)
        throw Error("the TGSI tokens are malformed");
}

// Mesa's names and tables end at `count`.
template <class Enum>
Enum checked(unsigned value, Enum count)
{
    require(value < unsigned(count));
    return Enum(value);
}

Index decode_index(int offset, bool is_indirect, const tgsi_ind_register &base)
{
    if (!is_indirect)
        return {offset};
    return {offset, checked(base.File, TGSI_FILE_COUNT), int16_t(base.Index), uint8_t(base.Swizzle)};
}

// The part that sources and destinations share.
Operand decode_register(const auto &full)
{
    Operand operand{.file = checked(full.Register.File, TGSI_FILE_COUNT),
                    .index = decode_index(full.Register.Index, full.Register.Indirect, full.Indirect),
                    .array = uint16_t(full.Indirect.ArrayID)};
    if (full.Register.Dimension)
        operand.dimension = decode_index(full.Dimension.Index, full.Dimension.Indirect, full.DimIndirect);
    return operand;
}

Instruction decode(const tgsi_full_instruction &full)
{
    const tgsi_instruction &head = full.Instruction;
    Instruction instruction{
        .opcode = checked(head.Opcode, TGSI_OPCODE_LAST),
        .saturate = bool(head.Saturate),
        .precise = bool(head.Precise),
        .qualifiers = uint8_t(full.Memory.Qualifier),
        .target = checked(head.Texture ? full.Texture.Texture : full.Memory.Texture, TGSI_TEXTURE_COUNT),
        .format = checked(full.Memory.Format, PIPE_FORMAT_COUNT),
        .label = full.Label.Label};
    if (full.Texture.NumOffsets)
        throw Error("texel offsets are not supported");
    for (const tgsi_full_dst_register &dst : std::span(full.Dst, head.NumDstRegs))
        instruction.dst.emplace_back(decode_register(dst)).mask = dst.Register.WriteMask;
    for (const tgsi_full_src_register &src : std::span(full.Src, head.NumSrcRegs)) {
        const tgsi_src_register &bits = src.Register;
        Operand &operand = instruction.src.emplace_back(decode_register(src));
        operand.swizzle = {uint8_t(bits.SwizzleX), uint8_t(bits.SwizzleY), uint8_t(bits.SwizzleZ),
                           uint8_t(bits.SwizzleW)};
        operand.negate = bits.Negate;
        operand.absolute = bits.Absolute;
    }
    return instruction;
}

Declaration decode(const tgsi_full_declaration &full)
{
    const tgsi_file_type file = checked(full.Declaration.File, TGSI_FILE_COUNT);
    return {.file = file,
            .first = int32_t(full.Range.First),
            .last = int32_t(full.Range.Last),
            .buffer = int32_t(full.Dim.Index2D),
            .array = uint16_t(full.Array.ArrayID),
            .semantic = checked(full.Semantic.Name, TGSI_SEMANTIC_COUNT),
            .memory = tgsi_memory_type(full.Declaration.MemType),
            .target = checked(file == TGSI_FILE_IMAGE ? full.Image.Resource : full.SamplerView.Resource,
                              TGSI_TEXTURE_COUNT),
            .format = checked(full.Image.Format, PIPE_FORMAT_COUNT),
            .writable = bool(full.Image.Writable),
            .return_type = checked(full.SamplerView.ReturnTypeX, TGSI_RETURN_TYPE_COUNT)};
}

Immediate decode(const tgsi_full_immediate &full)
{
    return {tgsi_imm_type(full.Immediate.DataType),
            {full.u[0].Uint, full.u[1].Uint, full.u[2].Uint, full.u[3].Uint}};
}

// Mesa's parser trusts the counts of a statement's first token to fit its arrays.
void check_counts(tgsi_token head)
{
    require(head.Type <= TGSI_TOKEN_TYPE_PROPERTY);
    if (head.Type == TGSI_TOKEN_TYPE_INSTRUCTION) {
        const auto instruction = std::bit_cast<tgsi_instruction>(head);
        require(instruction.NumDstRegs <= TGSI_FULL_MAX_DST_REGISTERS &&
                instruction.NumSrcRegs <= TGSI_FULL_MAX_SRC_REGISTERS);
    } else if (head.Type == TGSI_TOKEN_TYPE_IMMEDIATE) {
        const auto immediate = std::bit_cast<tgsi_immediate>(head);
        require(immediate.NrTokens >= 1 && immediate.NrTokens <= 1 + channel_count &&
                immediate.DataType <= TGSI_IMM_INT64);
    } else if (head.Type == TGSI_TOKEN_TYPE_PROPERTY) {
        require(head.NrTokens == 2);
    }
}

} // namespace

Code decode(std::span<const tgsi_token> tokens)
{
    require(tokens.size() >= 2 && tgsi_num_tokens(tokens.data()) == tokens.size());

    // The padding keeps a last statement that is cut short from being read past the end.
    constexpr size_t longest_statement = 64;
    std::vector<tgsi_token> padded(tokens.begin(), tokens.end());
    padded.resize(tokens.size() + longest_statement);

    tgsi_parse_context parser;
    require(tgsi_parse_init(&parser, padded.data()) == TGSI_PARSE_OK);
    if (parser.FullHeader.Processor.Processor != PIPE_SHADER_COMPUTE)
        throw Error("only compute shaders are supported");

    Code code;
    const tgsi_full_token &full = parser.FullToken;
    while (parser.Position < tokens.size()) {
        check_counts(tokens[parser.Position]);
        tgsi_parse_token(&parser);
        require(parser.Position <= tokens.size());
        switch (full.Token.Type) {
        case TGSI_TOKEN_TYPE_DECLARATION: code.declarations.push_back(decode(full.FullDeclaration)); break;
        case TGSI_TOKEN_TYPE_IMMEDIATE: code.immediates.push_back(decode(full.FullImmediate)); break;
        case TGSI_TOKEN_TYPE_INSTRUCTION: code.instructions.push_back(decode(full.FullInstruction)); break;
        default:
            code.properties.push_back({checked(full.FullProperty.Property.PropertyName, TGSI_PROPERTY_COUNT),
                                       full.FullProperty.u[0].Data});
        }
    }
    return code;
}

} // namespace gensw::tgsi
