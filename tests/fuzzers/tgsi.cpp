// Any text is refused with an Error, or else prints, reads back the same, and imports as valid EU code.
#include "eu/validate.hpp"
#include "tgsi/import.hpp"
#include "tgsi/text.hpp"
#include "util/error.hpp"

#include <cstdlib>

using namespace gensw;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    tgsi::Shader shader;
    eu::Program program;
    try {
        shader = tgsi::parse({data, size});
        program = tgsi::import(shader);
    } catch (const Error &) {
        return 0;
    }
    eu::validate(program, "import");
    const std::string text = tgsi::print(shader);
    if (tgsi::print(tgsi::parse(text)) != text)
        std::abort();
    return 0;
}
