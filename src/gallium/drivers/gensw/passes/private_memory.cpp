// Interleaves the private memory of a tile's lanes word by word, so that lanes which use one index touch one
// run of bytes. Afterwards each private access moves a single word.
//
//   word w of lane l  ->  byte (w * lanes + l) * 4
#include "passes/passes.hpp"
#include "passes/structure.hpp"

namespace gensw::passes {
namespace {

constexpr Operand word(uint64_t value)
{
    return imm(Type::UD, value);
}

// One component of an access.
class Element {
public:
    Element(Builder &builder, const Instruction &send, unsigned component, unsigned lanes)
        : builder_(builder), lanes_(lanes)
    {
        const Type type = data_type(send);
        byte_ = builder.alu(Opcode::Add, send.src[eu::offset_source].as(Type::UD),
                            word(send.message.displacement + component * bytes(type)));
        const Operand start = bytes(type) < 4 ? builder.alu(Opcode::And, byte_, word(~3u)) : byte_;
        offset_ = builder.alu(Opcode::Add, builder.alu(Opcode::Mul, start, word(lanes)),
                              builder.alu(Opcode::Mul, builder.payload(Field::Lane), word(4)));
    }

    Operand read(Type type)
    {
        if (bytes(type) < 8)
            return bytes(type) == 4 ? read_word(0)
                                    : builder_.convert(raw_type(type), builder_.alu(Opcode::Shr, read_word(0),
                                                                                    bit_position()));
        const Operand high = builder_.alu(Opcode::Shl, builder_.convert(Type::UQ, read_word(1)), word(32));
        return builder_.alu(Opcode::Or, high, builder_.convert(Type::UQ, read_word(0)));
    }

    void write(const Operand &value)
    {
        Operand low = builder_.convert(Type::UD, value);
        if (bytes(value.type) == 8)
            write_word(1, builder_.convert(Type::UD, builder_.alu(Opcode::Shr, value, word(32))));
        if (bytes(value.type) < 4) {
            const Operand position = bit_position();
            const Operand others =
                builder_.alu(Opcode::Not, builder_.alu(Opcode::Shl, word(all_ones(value.type)), position));
            low = builder_.alu(Opcode::Or, builder_.alu(Opcode::And, read_word(0), others),
                               builder_.alu(Opcode::Shl, low, position));
        }
        write_word(0, low);
    }

private:
    Operand bit_position() { return builder_.alu(Opcode::Shl, byte_, word(3)); }

    eu::Message message(Function function, unsigned index) const
    {
        return {.function = function, .space = Space::Private, .displacement = int32_t(index * lanes_ * 4)};
    }
    Operand read_word(unsigned index)
    {
        return builder_.send(message(Function::Read, index), {imm(Type::UQ, 0), offset_}, Type::UD, 1)[0];
    }
    void write_word(unsigned index, const Operand &value)
    {
        builder_.send(message(Function::Write, index), {imm(Type::UQ, 0), offset_, value});
    }

    Builder &builder_;
    unsigned lanes_;
    Operand byte_, offset_;
};

} // namespace

void interleave_private_memory(Program &program, unsigned lanes)
{
    if (lanes == 1)
        return;
    rewrite(program, [&](Position, const Instruction &send, Builder &builder) {
        if (send.message.space != Space::Private)
            return builder.append(send);
        const Type type = raw_type(data_type(send));
        for (unsigned n = 0; n < component_count(send); n++) {
            Element element(builder, send, n, lanes);
            if (send.is_send(Function::Read))
                builder.assign(send.dst[n], element.read(type));
            else
                element.write(send.src[eu::data_source + n].as(type));
        }
    });
}

} // namespace gensw::passes
