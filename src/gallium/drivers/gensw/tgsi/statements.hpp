// The grammar of Mesa's text form, one statement at a time. Mesa's own parser gives no cause for an error and
// passes over broken immediates. Each function starts behind the keyword or the instruction's number.
#pragma once

#include "tgsi/code.hpp"
#include "tgsi/scanner.hpp"

namespace gensw::tgsi {

Property parse_property(Scanner &scanner);
Declaration parse_declaration(Scanner &scanner);
Immediate parse_immediate(Scanner &scanner, size_t expected_number);
Instruction parse_instruction(Scanner &scanner);

} // namespace gensw::tgsi
