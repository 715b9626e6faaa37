// Lowering, register allocation and execution.
#include "fixture.hpp"
#include "sim/gen/passes.hpp"
#include "support/unit.hpp"

#include <fmt/core.h>

using namespace gensw;
using fixture::Kernel;

namespace {

// Keeps `count` variables alive through a loop that work-item i runs i % 3 + 1 times.
std::string many_variables(unsigned count)
{
    std::string before = "math.intmod g3:UD g1:UD 3:UD\nmov g4:UD 0:UD\n", body,
                after = "mov g1000:UD 0:UD\n";
    for (unsigned n = 0; n < count; n++) {
        before += fmt::format("add g{0}:UD g1:UD {1}:UD\nmov g{2}:UD g{0}:UD\n", 2000 + n, n, 3000 + n);
        body += fmt::format("mov g{0}:UD g{1}:UD\nmul g{2}:UD g{0}:UD g{0}:UD\nmov g{1}:UD g{2}:UD\n",
                            4000 + n, 3000 + n, 5000 + n);
        after += fmt::format("mov g{0}:UD g{1}:UD\nadd g{2}:UD g{3}:UD g{0}:UD\n", 6000 + n, 3000 + n,
                             1001 + n, 1000 + n);
    }
    return fmt::format(
        "{}do\n{}mov g5:UD g4:UD\ncmp.z f6 g5:UD g3:UD\n(+f6) if\nbreak\nendif\nadd g7:UD g5:UD 1:UD\n"
        "mov g4:UD g7:UD\nwhile\n{}send.write.global g0:UQ g2:UD g{}:UD\n",
        before, body, after, 1000 + count);
}

uint32_t sum_of_many_variables(uint32_t item, unsigned count)
{
    uint32_t sum = 0;
    for (unsigned n = 0; n < count; n++) {
        uint32_t value = item + n;
        for (unsigned round = 0; round <= item % 3; round++)
            value *= value;
        sum += value;
    }
    return sum;
}

sim::Program allocated(const std::string &body)
{
    const eu::Program source = fixture::parse(body);
    sim::Program program = sim::lower(source, std::vector<bool>(source.register_count), 8);
    sim::assign_flags(program);
    assert_true(sim::allocate_registers(program));
    sim::validate_allocation(program);
    return program;
}

// What the validator says if the result of the first `victim` is put where that of the first `intruder` is.
std::string complaint_about_sharing(sim::Program program, eu::Opcode victim, eu::Opcode intruder)
{
    const sim::Region from = std::ranges::find(program.code, victim, &sim::Instruction::op)->dst;
    const sim::Region to = std::ranges::find(program.code, intruder, &sim::Instruction::op)->dst;
    for (sim::Instruction &instruction : program.code)
        for (sim::Region *region : instruction.operands())
            if (region->names(from.reg()))
                region->address = to.address;
    return unit::error_of([&] { sim::validate_allocation(program); });
}

} // namespace

TEST(width_falls_as_pressure_rises)
{
    for (const auto &[count, width] : {std::pair(20u, 32u), {40, 16}, {100, 8}, {200, 8}}) {
        Kernel kernel(many_variables(count), 40, 40);
        const sim::Program &program = kernel.grid(0).program;
        assert_int_equal(program.width, width);
        assert_int_equal(program.spilled_values > 0, count > sim::register_count);
        if (width < 32)
            assert_contains(program.width_reason, fmt::format("SIMD{} does not fit", 2 * width));
    }
}

TEST(spilled_variables_survive_divergent_loops)
{
    for (const unsigned width : sim::simd_widths) {
        Kernel kernel(many_variables(150), 80, 40);
        assert_true(kernel.grid(width).program.spilled_values > 0);
        const std::vector<uint32_t> &sums = kernel.run(width);
        for (uint32_t item = 0; item < sums.size(); item++)
            assert_int_equal(sums[item], sum_of_many_variables(item, 150));
    }
}

TEST(required_group_size_narrows_the_width)
{
    Kernel kernel(".group 8 1 1\nsend.write.global g0:UQ g2:UD g1:UD\n", 8, 8);
    assert_int_equal(kernel.grid(0).program.width, 8);
    assert_contains(kernel.grid(0).program.width_reason, "required group of 8");
}

TEST(bytes_are_read_as_regions_of_one_message)
{
    Kernel kernel("send.read.global {g3:UB g4:UB g5:UB g6:UB} g0:UQ g2:UD\n"
                  "sub g7:UB g3:UB g6:UB\nsend.write.global g0:UQ g2:UD g6:UB g5:UB g4:UB g7:UB\n",
                  16, 16);
    kernel.data.assign(16, 0x01020309);
    const std::string text = sim::print(kernel.grid(16).program);
    assert_contains(text, ".3<32,8,4>UB");
    assert_contains(text, "(untyped surface read, Surface = 0, 4 bytes) mlen 3 rlen 2 { align1 1H };");
    assert_int_equal(kernel.run(16)[15], 0x08030201);
}

TEST(a_barrier_holds_threads_back)
{
    for (const unsigned width : sim::simd_widths) {
        Kernel kernel(".local 400\nsend.write.slm 0:UQ g2:UD g1:UD\nsend.barrier\nsub g3:UD 396:UD g2:UD\n"
                      "send.read.slm {g4:UD} 0:UQ g3:UD\nsend.write.global g0:UQ g2:UD g4:UD\n",
                      100, 100);
        const std::vector<uint32_t> &mirrored = kernel.run(width);
        for (uint32_t item = 0; item < 100; item++)
            assert_int_equal(mirrored[item], 99 - item);
    }
}

TEST(validator_sees_an_overwritten_source)
{
    const sim::Program program =
        allocated("not g3:UD g1:UD\nxor g4:UD g1:UD 5:UD\nsend.write.global g0:UQ g3:UD g4:UD\n");
    assert_contains(complaint_about_sharing(program, eu::Opcode::Not, eu::Opcode::Xor),
                    "a source has been overwritten");
}

TEST(validator_sees_the_loss_in_lanes_that_have_left_a_loop)
{
    const sim::Program program =
        allocated("do\nxor g3:UD g1:UD 5:UD\ncmp.z f4 g3:UD 0:UD\nnot g5:UD g1:UD\n"
                  "(+f4) if\nbreak\nendif\nwhile\nsend.write.global g0:UQ g2:UD g5:UD\n");
    assert_contains(complaint_about_sharing(program, eu::Opcode::Not, eu::Opcode::Xor),
                    "lanes that wait elsewhere");
}
