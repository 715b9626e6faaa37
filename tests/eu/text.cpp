#include "eu/text.hpp"
#include "eu/validate.hpp"

#include "support/unit.hpp"

using namespace gensw::eu;

namespace {

std::string complaint(const std::string &text)
{
    return unit::error_of([&] { validate(parse(text), "the test"); });
}

} // namespace

TEST(text_reads_back_unchanged)
{
    const std::string text = R"(.name k
.local 64
.private 16
.group 8 4 1
.sampler repeat normalized linear
payload.global_id.1 g0:UD
mov g1:F g0:UD line=7
send.read.global {g2:F g3:F} 0x10000:UQ g0:UD disp=-8 binding=2 volatile
do
  cmp.ge f4 g1:F 0.1:F
  (+f4) if
    break
  else
    (+f4) sel g5:D -3:D g0:D
    math.fdiv g6:DF 1e+300:DF 0x7ff8000000000000:DF
  endif
  send.atomic.cmpxchg.slm {g7:UD} 0:UQ 4:UD 1:UD 2:UD
  send.barrier
while
)";
    const Program program = parse(text);
    validate(program, "the test");
    assert_string_equal(print(program).c_str(), text.c_str());
}

TEST(text_as_people_save_it)
{
    const Program saved = parse("\xEF\xBB\xBF\r\n\tmov\tg0:UD  1:UD // one\r\n\r\nadd g1:UD g0:UD 2:UD");
    assert_string_equal(print(saved).c_str(), "mov g0:UD 1:UD\nadd g1:UD g0:UD 2:UD\n");
}

TEST(parser_names_line_and_cause)
{
    assert_contains(complaint("mov g0:UD 1:UD\nfrob g1:UD"), "line 2: unknown opcode 'frob'");
    assert_contains(complaint("mov g0:XX 1:UD"), "unknown type 'XX'");
    assert_contains(complaint("mov g0:F 1.5.2:F"), "'1.5.2' is not a number");
    assert_contains(complaint("mov g99999999:F 1:F"), "past the limit");
    assert_contains(complaint("if"), "a predicate belongs on if and sel");
}

TEST(validator_names_stage_rule_and_instruction)
{
    assert_contains(complaint("add g0:F 1:F 2:D"), "after the test: operand types differ: add g0:F 1:F 2:D");
    assert_contains(complaint("add g0:UD g1:UD 1:UD"), "nothing writes this register");
    assert_contains(complaint("mov g0:UD 1:UD\nmov g1:UQ g0:UQ"), "two sizes");
    assert_contains(complaint("mad g0:D 1:D 2:D 3:D"), "does not take this type");
    assert_contains(complaint("break"), "outside any loop");
    assert_contains(complaint("do\nendif"), "endif without if");
    assert_contains(complaint("(+true) if"), "never closed");
    assert_contains(complaint("send.write.input 0:UQ 0:UD 1:UD"), "cannot write");
    assert_contains(complaint("send.read.slm {g0:UD} 8:UQ 0:UD"), "only global memory has a base");
}

TEST(nesting_has_a_limit)
{
    std::string opening, closing;
    for (unsigned depth = 0; depth < max_nesting; depth++) {
        opening += "do\n";
        closing += "while\n";
    }
    assert_string_equal(complaint(opening + closing).c_str(), "");
    assert_contains(complaint("do\n" + opening), "past the limit of 512");
}
