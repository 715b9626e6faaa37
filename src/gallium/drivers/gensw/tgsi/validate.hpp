#pragma once

#include "tgsi/symbols.hpp"

#include <set>

namespace gensw::tgsi {

// Checks that a shader is in our dialect, one statement at a time. An Error says what is wrong with the
// statement; the caller knows where that is.
class Validator {
public:
    // What the positions of instructions count, for messages: "line" or "instruction".
    explicit Validator(std::string_view unit) : unit_(unit) {}

    void check(const Property &property);
    void check(const Declaration &declaration);
    void check(const Immediate &immediate);
    void check(const Instruction &instruction, size_t position);
    void check_end() const;

private:
    struct Opener {
        tgsi_opcode opcode;
        size_t position;
        bool has_default = false;
    };

    void check_operands(const Instruction &instruction) const;
    void check_declared(const Operand &operand) const;
    void check_index(const Index &index) const;
    void check_access(const Instruction &instruction) const;
    void check_flow(const Instruction &instruction, size_t position);
    void require_inside(tgsi_opcode opcode, std::initializer_list<tgsi_opcode> openers) const;
    void close(tgsi_opcode opcode, std::initializer_list<tgsi_opcode> openers);
    bool is_open(tgsi_opcode opener) const;

    std::string_view unit_;
    Symbols symbols_;
    std::set<std::pair<tgsi_file_type, uint16_t>> arrays_;
    std::set<tgsi_file_type> files_;
    int32_t immediate_count_ = 0;
    uint32_t instruction_count_ = 0;
    std::vector<Opener> open_;
    std::set<uint32_t> subroutines_;
    std::map<uint32_t, size_t> calls_; // a label, and the position of its first CAL
    bool has_ended_ = false;
};

// The first of the validator's checks, for a parser that knows the operands of no other opcode.
void check_supported(tgsi_opcode opcode);

// Throws an Error that names the instruction by its number.
void validate(const Code &code);

} // namespace gensw::tgsi
