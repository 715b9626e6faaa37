#pragma once

#include "eu/ir.hpp"

namespace gensw::sim {

// Takes the Clang pass's marks out of imported code and gives each instruction its site. For checking, the
// marks that report faults stay, and every access becomes volatile so that no pass can drop it.
eu::Program resolve_marks(eu::Program program, bool for_checking = false);

} // namespace gensw::sim
