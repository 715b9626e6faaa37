#include "run.hpp"
#include "support/unit.hpp"
#include "tgsi/text.hpp"

using namespace gensw;

TEST(a_buffer_ends_at_its_size)
{
    Words from{1, 2, 3}, to{9, 9, 9, 9, 9, 9};
    run(tgsi::parse(R"(COMP
        DCL BUFFER[0..2]
        DCL TEMP[0]
        IMM[0] UINT32 {0, 4, 16, 4294967292}
        LOAD TEMP[0], BUFFER[0], IMM[0].y
        STORE BUFFER[1], IMM[0].x, TEMP[0]
        STORE BUFFER[0].xy, IMM[0].w, IMM[0]
        STORE BUFFER[2], IMM[0].x, IMM[0]
        RESQ TEMP[0].x, BUFFER[0]
        ATOMUADD TEMP[0].y, BUFFER[0], IMM[0].z, IMM[0].y
        STORE BUFFER[1], IMM[0].z, TEMP[0]
        END)"),
        1, {&from, &to});
    assert_words(from, {1, 2, 3});
    assert_words(to, {2, 3, 0, 0, 12, 0});
}

TEST(formats_give_the_width_of_components)
{
    Words words{0x04030281, 0x08070605, 0, 0, 0xffffffff, 0xffffffff, 0};
    run(tgsi::parse(R"(COMP
        DCL BUFFER[0]
        DCL TEMP[0..1]
        IMM[0] UINT32 {0, 8, 16, 24}
        LOAD TEMP[0].xyw, BUFFER[0], IMM[0].x, PIPE_FORMAT_R8G8B8A8_UINT
        STORE BUFFER[0].xyw, IMM[0].y, TEMP[0], PIPE_FORMAT_R16G16B16A16_UINT
        LOAD TEMP[1].xy, BUFFER[0], IMM[0].x, PIPE_FORMAT_R64_UINT
        ATOMUADD TEMP[1].xy, BUFFER[0], IMM[0].z, TEMP[1], PIPE_FORMAT_R64_UINT
        STORE BUFFER[0].x, IMM[0].w, TEMP[1].y
        END)"),
        1, {&words});
    assert_words(words, {0x04030281, 0x08070605, 0x00020081, 0x00040000, 0x04030280, 0x08070605, 0xffffffff});
}

TEST(constants_and_buffers_can_be_indexed)
{
    Words first(3), second(3);
    run(tgsi::parse(R"(COMP
        DCL SV[0], THREAD_ID
        DCL BUFFER[0..1]
        DCL CONST[0][0..2]
        DCL ADDR[0]
        DCL TEMP[0]
        IMM[0] UINT32 {4, 0, 0, 0}
        UARL ADDR[0].x, SV[0].x
        UMUL TEMP[0].x, SV[0].x, IMM[0].x
        UADD TEMP[0].y, CONST[0][ADDR[0].x+1].y, CONST[0].x
        STORE BUFFER[ADDR[0].x].x, TEMP[0].x, TEMP[0].y
        END)"),
        3, {&first, &second}, {100, 0, 0, 0, 0, 7, 0, 0});
    assert_words(first, {107, 0, 0});
    assert_words(second, {0, 100, 0});
}

TEST(an_indexed_array_keeps_to_its_ends)
{
    const Words results = map_words(R"(
        MOV TEMP[9], IMM[0]
        MOV TEMP[10], IMM[1]
        MOV TEMP[11], IMM[1].wzyx
        UARL ADDR[0].x, TEMP[0].x
        UADD TEMP[ADDR[0].x+9](1).y, TEMP[ADDR[0].x+9](1).y, IMM[1].w
        UADD TEMP[0].x, TEMP[ADDR[0].x+9](1).y, TEMP[10].y)",
                                    {0, 1, 2, 1000, uint32_t(-1000)}, "DCL TEMP[9..11], ARRAY(1)");
    assert_words(results, {106, 210, 115, 115, 106});
}

TEST(shared_memory_is_seen_after_a_barrier)
{
    const Words reversed = map_words(R"(
        STORE MEMORY[0].x, TEMP[8].x, TEMP[0].x
        BARRIER
        UMAD TEMP[1].x, IMM[0].w, IMM[1].x, -TEMP[8].x
        LOAD TEMP[0].x, MEMORY[0], TEMP[1].x)",
                                     {5, 6, 7, 8}, ".local 16\nDCL MEMORY[0], SHARED");
    assert_words(reversed, {8, 7, 6, 5});
}

TEST(private_memory_beyond_the_limit_is_refused)
{
    const gensw::tgsi::Shader shader = gensw::tgsi::parse(".private 8388609\nCOMP\nEND");
    assert_contains(unit::error_of([&] { run(shader, 1, {}); }), "the limit is 8388608");
}
