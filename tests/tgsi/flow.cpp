// Control flow, with work-items that take different ways.
#include "run.hpp"
#include "support/unit.hpp"

TEST(a_value_leaves_a_loop_as_it_was_at_the_break)
{
    const Words powers = map_words(R"(
        MOV TEMP[1].x, IMM[0].y
        BGNLOOP
          UADD TEMP[2].x, TEMP[1].x, TEMP[1].x
          USLT TEMP[3].x, TEMP[0].x, TEMP[2].x
          UIF TEMP[3].x
            BRK
          ENDIF
          MOV TEMP[1].x, TEMP[2].x
        ENDLOOP
        MOV TEMP[0].x, TEMP[2].x)",
                                   {0, 2, 3, 9, 1000});
    assert_words(powers, {2, 4, 4, 16, 1024});
}

TEST(channels_that_swap_are_read_before_they_are_written)
{
    const Words fibonacci = map_words(R"(
        MOV TEMP[1], IMM[0]
        BGNLOOP
          UIF TEMP[0].x
          ELSE
            BRK
          ENDIF
          UADD TEMP[1].x, TEMP[1].x, TEMP[1].y
          MOV TEMP[1].xy, TEMP[1].yxxx
          UADD TEMP[0].x, TEMP[0].x, -IMM[0].y
        ENDLOOP
        MOV TEMP[0].x, TEMP[1].x)",
                                      {0, 1, 2, 7, 10});
    assert_words(fibonacci, {0, 1, 1, 13, 55});
}

TEST(a_value_written_in_an_inner_loop_reaches_the_next_round_of_the_outer)
{
    // for (i = 0; i < n; i++) { sum += last; for (;;) { if (i & 1) break; last = i + 10; break; } }
    const Words sums = map_words(R"(
        MOV TEMP[1], IMM[0].x
        BGNLOOP
          USGE TEMP[2].x, TEMP[1].x, TEMP[0].x
          UIF TEMP[2].x
            BRK
          ENDIF
          UADD TEMP[1].y, TEMP[1].y, TEMP[1].z
          BGNLOOP
            AND TEMP[2].x, TEMP[1].x, IMM[0].y
            UIF TEMP[2].x
              BRK
            ENDIF
            UADD TEMP[1].z, TEMP[1].x, IMM[1].z
            BRK
          ENDLOOP
          UADD TEMP[1].x, TEMP[1].x, IMM[0].y
        ENDLOOP
        MOV TEMP[0].x, TEMP[1].y)",
                                 {0, 1, 2, 3, 4, 5});
    assert_words(sums, {0, 0, 10, 20, 32, 44});
}

TEST(cases_fall_through_and_default_may_come_first)
{
    const Words results = map_words(R"(
        MOV TEMP[1].x, TEMP[0].x
        MOV TEMP[0].x, IMM[0].x
        SWITCH TEMP[1].x
        DEFAULT
          UADD TEMP[0].x, TEMP[0].x, IMM[1].w
        CASE IMM[0].y
          UADD TEMP[0].x, TEMP[0].x, IMM[1].z
          MOV TEMP[1].x, IMM[0].w
          BRK
        CASE IMM[0].z
        CASE IMM[0].w
          UADD TEMP[0].x, TEMP[0].x, IMM[1].y
        ENDSWITCH)",
                                    {0, 1, 2, 3, 4});
    assert_words(results, {110, 10, 5, 5, 110});
}

TEST(cont_passes_through_a_switch)
{
    // Sums 1 to n, but for 2.
    const Words sums = map_words(R"(
        MOV TEMP[1], IMM[0].x
        BGNLOOP
          UADD TEMP[1].x, TEMP[1].x, IMM[0].y
          USLT TEMP[2].x, TEMP[0].x, TEMP[1].x
          UIF TEMP[2].x
            BRK
          ENDIF
          SWITCH TEMP[1].x
          CASE IMM[0].z
            CONT
          ENDSWITCH
          UADD TEMP[1].y, TEMP[1].y, TEMP[1].x
        ENDLOOP
        MOV TEMP[0].x, TEMP[1].y)",
                                 {1, 2, 3, 4});
    assert_words(sums, {1, 1, 4, 8});
}

TEST(ret_leaves_the_shader_from_inside_a_loop)
{
    const Words results = map_words(R"(
        BGNLOOP
          USLT TEMP[1].x, TEMP[0].x, IMM[0].z
          UIF TEMP[1].x
            RET
            MOV TEMP[0].x, IMM[0].x
          ENDIF
          BRK
        ENDLOOP
        MOV TEMP[0].x, IMM[1].w)",
                                    {0, 1, 2, 3});
    assert_words(results, {0, 1, 100, 100});
}

TEST(ret_leaves_only_the_subroutine)
{
    const Words results = map_words("CAL :6\nCAL :6", {1, 7, 20}, "", R"(
        BGNSUB
          USGE TEMP[1].x, TEMP[0].x, IMM[1].z
          UIF TEMP[1].x
            RET
          ENDIF
          UADD TEMP[0].x, TEMP[0].x, IMM[1].y
          RET
        ENDSUB)");
    assert_words(results, {11, 12, 20});
}

TEST(recursion_is_refused)
{
    assert_contains(unit::error_of([] { map_words("CAL :5", {1}, "", "BGNSUB\nCAL :5\nENDSUB"); }),
                    "recursive");
}

TEST(if_takes_a_float_and_uif_its_bits)
{
    const std::string branches = " TEMP[0].x\nMOV TEMP[0].x, IMM[0].y\nELSE\nMOV TEMP[0].x, IMM[0].z\nENDIF";
    const uint32_t minus_zero = 0x80000000;
    assert_words(map_words("IF" + branches, {0, minus_zero, 0x3f800000}), {2, 2, 1});
    assert_words(map_words("UIF" + branches, {0, minus_zero, 0x3f800000}), {2, 1, 1});
}
