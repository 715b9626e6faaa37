// Any text is refused with an Error, or else prints and reads back as the same code.
#include "eu/text.hpp"
#include "eu/validate.hpp"
#include "util/error.hpp"

#include <cstdlib>

using namespace gensw;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    eu::Program program;
    try {
        program = eu::parse({data, size});
        eu::validate(program, "parsing");
    } catch (const Error &) {
        return 0;
    }
    const std::string text = eu::print(program);
    if (eu::print(eu::parse(text)) != text)
        std::abort();
    return 0;
}
