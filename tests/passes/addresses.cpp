#include "check.hpp"

#include "passes/pipeline.hpp"

#include <fmt/core.h>

using namespace gensw::passes;
using gensw::eu::Program;

namespace {

const Specialisation apart{.pointers = {{0, 0}, {8, 1}}}, overlapping{.pointers = {{0, 0}, {8, 0}}};

auto merging(const Specialisation &facts)
{
    return [&](Program &program) { merge_sends(program, facts); };
}

void optimising(Program &program)
{
    prepare(program);
    optimise(program, apart);
}

} // namespace

TEST(addresses_become_base_offset_and_displacement)
{
    check_pass(optimising, R"(
        payload.global_id.0 g0:UD
        send.read.input {g1:UQ} 0:UQ 8:UD
        add g2:D g0:D 3:D
        mov g3:Q g2:D
        shl g4:UQ g3:UQ 2:UD
        add g5:UQ g1:UQ g4:UQ
        send.write.global g5:UQ 0:UD 1:F)",
               R"(
        payload.global_id.0 g0:UD
        send.read.input {g1:UQ} 0:UQ 0:UD disp=8
        shl g2:UD g0:UD 2:UD
        send.write.global g1:UQ g2:UD 1:F disp=12 binding=1)");
}

TEST(addresses_of_doubtful_origin_stay_whole)
{
    const auto binding = [](Program &program) { bind_buffers(program, apart); };
    const std::string pointers = R"(
        send.read.input {g0:UQ} 0:UQ 0:UD
        send.read.input {g1:UQ} 0:UQ 0:UD disp=8
        send.read.input {g2:UQ} 0:UQ 0:UD disp=16
        cmp.z f3 g2:UQ 0:UQ
    )";
    check_unchanged(binding, pointers + "(+f3) sel g4:UQ g0:UQ g1:UQ\nsend.write.global g4:UQ 0:UD 1:F");
    check_unchanged(
        binding, pointers + "sub g4:UQ g1:UQ g0:UQ\nadd g5:UQ g0:UQ g4:UQ\nsend.write.global g5:UQ 0:UD 1:F");
    check_unchanged(binding, pointers + "send.write.global g2:UQ 0:UD 1:F");
}

TEST(addresses_keep_a_huge_constant_in_the_offset)
{
    check_unchanged(tidied(canonicalise_offsets), R"(
        payload.global_id.0 g0:UD
        add g1:UD g0:UD 0x7fffff00:UD
        send.write.slm 0:UQ g1:UD 1:F)");
}

TEST(induction_variable_counts_from_zero)
{
    const auto loop = [](std::string_view step) {
        return fmt::format(R"(
            payload.local_id.0 g0:UD
            mov g1:UD g0:UD
            do
              mov g2:UD g1:UD
              send.write.slm 0:UQ g2:UD 1:F
              {} g3:UD g2:UD 17:UD
              mov g1:UD g3:UD
            while)",
                           step);
    };
    check_pass(tidied(split_induction_variables), loop("add"), R"(
        payload.local_id.0 g0:UD
        mov g1:UD 0:UD
        do
          mov g2:UD g1:UD
          add g3:UD g0:UD g2:UD
          send.write.slm 0:UQ g3:UD 1:F
          add g4:UD g2:UD 17:UD
          mov g1:UD g4:UD
        while)");
    check_unchanged(split_induction_variables, loop("mul"));
}

TEST(sends_merge_unless_a_write_may_come_between)
{
    const std::string copy = R"(
        send.read.global {g0:F} 64:UQ 0:UD disp=4 binding=0
        send.write.global 128:UQ 0:UD g0:F binding=1
        send.read.global {g1:F} 64:UQ 0:UD binding=0
        send.write.global 128:UQ 0:UD g1:F disp=4 binding=1)";
    check_pass(merging(apart), copy, R"(
        send.read.global {g1:F g0:F} 64:UQ 0:UD binding=0
        send.write.global 128:UQ 0:UD g0:F g1:F binding=1)");
    check_unchanged(merging(overlapping), copy);
}

TEST(sends_do_not_merge_over_gaps_barriers_or_volatile)
{
    const std::string first = "send.write.slm 0:UQ 0:UD 1:F\n";
    check_unchanged(merging(apart), first + "send.write.slm 0:UQ 0:UD 2:F disp=8");
    check_unchanged(merging(apart), first + "send.barrier\nsend.write.slm 0:UQ 0:UD 2:F disp=4");
    check_unchanged(merging(apart), first + "send.write.slm 0:UQ 0:UD 2:F disp=4 volatile");
}

TEST(buffers_overlap_through_a_third)
{
    std::byte memory[40];
    const gensw::eu::PointerArgument pointers[] = {
        {0, {memory, 10}}, {8, {memory + 20, 10}}, {16, {memory + 30, 10}}, {24, {memory + 5, 20}}};
    Specialisation facts;
    facts.set_pointers({.pointers = pointers});
    const auto buffer = [](uint16_t n) {
        return gensw::eu::Message{.space = gensw::eu::Space::Global, .binding = n};
    };
    assert_true(facts.may_alias(buffer(0), buffer(3)));
    assert_true(facts.may_alias(buffer(1), buffer(3)));
    assert_false(facts.may_alias(buffer(1), buffer(2)));
    assert_true(facts.may_alias(buffer(2), buffer(gensw::eu::no_binding)));
}

TEST(private_memory_is_interleaved_by_words)
{
    check_pass([](Program &program) { fit_to_layout(program, {.width = 8}); }, R"(
        .private 16
        send.write.scratch 0:UQ 8:UD 1:UD 2:UD)",
               R"(
        .private 16
        payload.lane.0 g0:UD
        shl g1:UD g0:UD 2:UD
        send.write.scratch 0:UQ g1:UD 1:UD disp=64
        send.write.scratch 0:UQ g1:UD 2:UD disp=96)");
}
