// The source's lines between the instructions of a listing.
#pragma once

#include "tgsi/shader.hpp"

namespace gensw::cli {

// Removes the stores with which the Clang pass marks source lines, and gives the instructions their lines.
// `records` is what the pass wrote to GENSW_RECORDS. Code from a header gets no line.
tgsi::Shader with_marks_as_lines(tgsi::Shader shader, const std::string &records);

// Turns the line numbers of a TGSI or EU listing into comments that quote the source.
std::string quote_source(const std::string &listing, const std::string &source);

} // namespace gensw::cli
