#include "run.hpp"

#include "runtime/kernel.hpp"
#include "support/unit.hpp"
#include "tgsi/text.hpp"

using namespace gensw;

namespace {

eu::Memory memory_of(Words &words)
{
    return {reinterpret_cast<std::byte *>(words.data()), words.size() * sizeof(uint32_t)};
}

} // namespace

void run(const tgsi::Shader &shader, unsigned items, std::vector<Words *> buffers, Words constants)
{
    std::vector<eu::Memory> bound;
    for (Words *words : buffers)
        bound.push_back(memory_of(*words));
    bound.resize(32);
    const std::vector<eu::Memory> constant(32, memory_of(constants));
    runtime::Kernel(shader).launch({.group_size = {items, 1, 1}, .buffers = bound, .constants = constant});
}

Words map_words(const std::string &body, Words words, const std::string &declarations,
                const std::string &after_end)
{
    const std::string text = R"(COMP
        DCL SV[0], THREAD_ID
        DCL BUFFER[0]
        DCL TEMP[0..8]
        DCL ADDR[0]
        )" + declarations + R"(
        IMM[0] UINT32 {0, 1, 2, 3}
        IMM[1] UINT32 {4, 5, 10, 100}
        UMUL TEMP[8].x, SV[0].x, IMM[1].x
        LOAD TEMP[0].x, BUFFER[0], TEMP[8].x
        )" + body + R"(
        STORE BUFFER[0].x, TEMP[8].x, TEMP[0].x
        END
        )" + after_end;
    run(tgsi::parse(text), words.size(), {&words});
    return words;
}

void check_words(const Words &actual, const Words &expected, const char *file, int line)
{
    _assert_int_equal(actual.size(), expected.size(), file, line);
    for (size_t i = 0; i < actual.size(); i++)
        _assert_int_equal(actual[i], expected[i], file, line);
}
