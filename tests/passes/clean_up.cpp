#include "check.hpp"

#include <fmt/core.h>

using namespace gensw::passes;

namespace {

// Code that makes g9 from the unknown words g0 and g1.
std::string kernel(std::string_view body, std::string_view type = "UD")
{
    return fmt::format("send.read.slm {{g0:UD g1:UD}} 0:UQ 0:UD volatile\n{}\nsend.write.slm 0:UQ 0:UD g9:{}",
                       body, type);
}

} // namespace

TEST(simplify_folds_and_shares)
{
    check_pass(clean_up, kernel(R"(
        add g2:D g0:D 2:D
        sub g3:D g2:D 7:D
        mul g4:UD 8:UD g3:UD
        shl g5:D g3:D 3:UD
        mov g6:UD g5:UD
        mul g9:UD g4:UD g6:UD)"),
               kernel(R"(
        add g2:UD g0:UD -5:UD
        shl g3:UD g2:UD 3:UD
        mul g9:UD g3:UD g3:UD)"));
}

TEST(simplify_leaves_float_identities_alone)
{
    check_unchanged(
        clean_up,
        kernel("add g2:F g0:F 0:F\nmul g3:F g2:F 0:F\nmath.fdiv g4:F g3:F 3:F\nsub g9:F g4:F g4:F", "F"));
    check_pass(clean_up, kernel("math.fdiv g9:F g0:F 4:F", "F"), kernel("mul g9:F g0:F 0.25:F", "F"));
}

TEST(simplify_uses_known_bits)
{
    check_pass(clean_up, kernel("shr g2:UD g0:UD 24:UD\nand g3:UD g2:UD 255:UD\nmath.intdiv g9:D g3:D 4:D"),
               kernel("shr g9:UD g0:UD 26:UD"));
    check_unchanged(clean_up, kernel("math.intdiv g9:D g0:D 4:D"));
    check_pass(clean_up, kernel("shl g2:UD g0:UD 1:UD\nor g9:UD g2:UD 1:UD"),
               kernel("shl g2:UD g0:UD 1:UD\nadd g9:UD g2:UD 1:UD"));
    check_unchanged(clean_up, kernel("shl g2:UD g0:UD 1:UD\nor g9:UD g2:UD 2:UD"));
}

TEST(simplify_keeps_the_sign_of_conversions)
{
    check_unchanged(clean_up, kernel("mov g9:D g0:F"));
    check_unchanged(clean_up, kernel("mov g2:UB g0:UD\nmov g3:UD g2:B\nmov g9:UQ g3:UD", "UQ"));
    check_pass(clean_up, kernel("mov g2:UQ g0:D\nmov g9:UD g2:UQ"),
               "send.read.slm {g0:UD g1:UD} 0:UQ 0:UD volatile\nsend.write.slm 0:UQ 0:UD g0:UD");
}

TEST(simplify_recognises_the_global_id_only_on_its_own_axis)
{
    const auto id = [](int local_axis) {
        return kernel(fmt::format(R"(
            payload.group_id.1 g2:UD
            payload.group_size.1 g3:UD
            mul g4:UD g2:UD g3:UD
            payload.local_id.{} g5:UD
            add g9:UD g4:UD g5:UD)",
                                  local_axis));
    };
    check_pass(clean_up, id(1), kernel("payload.global_id.1 g9:UD"));
    check_unchanged(clean_up, id(0));
}

TEST(simplify_shares_nothing_out_of_a_branch)
{
    check_unchanged(clean_up, kernel(R"(
        cmp.l f2 g0:UD g1:UD
        (+f2) if
          mul g3:UD g0:UD g1:UD
          send.write.slm 0:UQ 4:UD g3:UD
        endif
        mul g9:UD g0:UD g1:UD)"));
}

TEST(simplify_removes_decided_branches)
{
    check_pass(tidied(clean_up), kernel(R"(
        cmp.l f2 -1:D 1:D
        (+f2) if
          not g3:UD g0:UD
          mov g9:UD g3:UD
        else
          mov g9:UD g1:UD
        endif)"),
               kernel("not g9:UD g0:UD"));
}

TEST(dead_code_takes_cycles_and_empty_branches_but_no_loop)
{
    check_pass(remove_dead_code, R"(
        send.read.slm {g0:UD g1:UD g2:UD} 0:UQ 0:UD
        send.atomic.add.slm {g3:UD} 0:UQ 0:UD g1:UD
        do
          cmp.z f4 g0:UD 0:UD
          (+f4) if
            add g5:UD g5:UD 1:UD
          endif
        while)",
               R"(
        send.read.slm {g1:UD} 0:UQ 0:UD disp=4
        send.atomic.add.slm 0:UQ 0:UD g1:UD
        do
        while)");
}

TEST(flags_come_back_from_masks)
{
    const auto both = [](int truth) {
        return kernel(fmt::format(R"(
            cmp.l f2 g0:UD 5:UD
            cmp.l f3 g1:UD 6:UD
            (+f2) sel g4:UD {0}:UD 0:UD
            (+f3) sel g5:UD 0xffffffff:UD 0:UD
            and g6:UD g4:UD g5:UD
            cmp.nz f7 g6:UD 0:UD
            (+f7) sel g9:UD g0:UD g1:UD)",
                                  truth));
    };
    check_pass(tidied(recover_flags), both(-1), kernel(R"(
        cmp.l f2 g0:UD 5:UD
        cmp.l f3 g1:UD 6:UD
        and f4 f2 f3
        (+f4) sel g9:UD g0:UD g1:UD)"));
    check_unchanged(tidied(recover_flags), both(2));
}

TEST(narrowing_needs_an_unused_high_half)
{
    const std::string product = "mov g2:UQ g0:UD\nmov g3:UQ g1:UD\nmul g4:UQ g2:UQ g3:UQ\n";
    check_pass(tidied(narrow_to_32_bits), kernel(product + "mov g9:UD g4:UQ"),
               kernel("mul g9:UD g0:UD g1:UD"));
    check_unchanged(tidied(narrow_to_32_bits), kernel(product + "shr g5:UQ g4:UQ 32:UD\nmov g9:UD g5:UQ"));
}
