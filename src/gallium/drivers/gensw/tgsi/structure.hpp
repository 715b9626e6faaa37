#pragma once

#include "tgsi/code.hpp"

namespace gensw::tgsi {

// Leaves valid code with the flow that the EU has: IF or UIF, ELSE, ENDIF, BGNLOOP, ENDLOOP, BRK and CONT,
// the last two only at the end of a branch or loop. END goes too. Adds temporaries and an immediate.
void structure_flow(Code &code);

} // namespace gensw::tgsi
