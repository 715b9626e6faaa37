// The shape of imported code.
#include "eu/text.hpp"
#include "support/unit.hpp"
#include "tgsi/import.hpp"
#include "tgsi/text.hpp"

using namespace gensw;

namespace {

std::string imported(const std::string &body)
{
    return eu::print(tgsi::import(tgsi::parse(R"(.name test
        COMP
        DCL SV[0], THREAD_ID
        DCL SV[1], BLOCK_ID
        DCL SV[2], BLOCK_SIZE
        DCL MEMORY[0], GLOBAL
        DCL TEMP[0..3]
        IMM[0] UINT32 {8, 0, 0, 0}
        )" + body + "\nEND")));
}

} // namespace

TEST(a_dead_temporary_gets_no_variable)
{
    const std::string code = imported(R"(
        UIF SV[0].x
          NOT TEMP[0].x, IMM[0].x
          NOT TEMP[1].x, TEMP[0].x
        ENDIF
        MOV TEMP[0].x, TEMP[1].x)");
    assert_string_equal(code.c_str(), R"(.name test
payload.local_id.0 g0:UD
cmp.nz f1 g0:UD 0:UD
mov g2:UD 0:UD
(+f1) if
  not g3:UD 8:UD
  not g4:UD g3:UD
  mov g2:UD g4:UD
endif
mov g5:UD g2:UD
)");
}

TEST(a_pointer_stays_whole_round_a_loop_and_after_it)
{
    const std::string code = imported(R"(
        MOV TEMP[0].xy, IMM[0]
        BGNLOOP
          U64ADD TEMP[1].zw, TEMP[0].xyxy, IMM[0].xyxy
          UIF SV[0].x
            BRK
          ENDIF
          MOV TEMP[0].xy, TEMP[1].zwzw
        ENDLOOP
        STORE MEMORY[0].x, TEMP[1].zwzw, IMM[0].x)");
    assert_string_equal(code.c_str(), R"(.name test
mov g0:UQ 8:UQ
do
  mov g2:UQ g0:UQ
  add g3:UQ g2:UQ 8:UQ
  payload.local_id.0 g4:UD
  cmp.nz f5 g4:UD 0:UD
  (+f5) if
    mov g1:UQ g3:UQ
    break
  endif
  mov g0:UQ g3:UQ
while
mov g6:UQ g1:UQ
send.write.global g6:UQ 0:D 8:UD
)");
}

TEST(logic_works_on_a_pair_only_if_it_is_one)
{
    assert_contains(imported("U2I64 TEMP[0].xy, SV[0]\nNOT TEMP[1].xy, TEMP[0]"), "not g2:UQ g1:UQ\n");
    assert_contains(imported("MOV TEMP[0].xy, SV[0]\nNOT TEMP[1].xy, TEMP[0]"),
                    "not g2:UD g0:UD\nnot g3:UD g1:UD\n");
}

TEST(a_global_id_is_recognised_only_on_one_axis)
{
    assert_contains(imported("UMAD TEMP[0].y, SV[1], SV[2], SV[0]"), "payload.global_id.1");
    assert_contains(imported("UMAD TEMP[0].y, SV[1], SV[2].x, SV[0]"), "mul ");
}
