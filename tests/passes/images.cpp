// What lower_images computes is tested through OpenCL. Here: when it may use integers as they are.
#include "check.hpp"

#include "pipe/p_format.h"

using namespace gensw;

namespace {

// The lowered code that samples a row of floats at `coordinate`, an instruction that sets g2 from x in g1.
std::string lowered(const std::string &coordinate, eu::Sampler sampler = {})
{
    eu::Program program = eu::parse(R"(
        payload.global_id.0 g0:UD
        mov g1:F g0:D
        )" + coordinate + R"(
        send.sample.texture {g3:F g4:F g5:F g6:F} g2:F 0:F 0:F binding=0
        send.write.slm 0:UQ 0:UD g3:F)");
    passes::lower_images(program,
                         {.images = {.textures = {{PIPE_FORMAT_R32_FLOAT, 1}}, .samplers = {sampler}}});
    clean_up(program);
    return normal_text(program);
}

} // namespace

TEST(the_centre_of_a_whole_texel_needs_no_float)
{
    const std::string code = lowered("add g2:F g1:F 0.5:F");
    assert_contains(code, "send.read.global");
    assert_true(code.find("rndd") == std::string::npos && code.find("0.5") == std::string::npos);
}

TEST(other_coordinates_and_samplers_are_rounded_as_floats)
{
    assert_contains(lowered("add g2:F g1:F 1.5:F"), "rndd");
    assert_contains(lowered("mov g2:F g0:UD"), "rndd");
    assert_contains(lowered("add g2:F g1:F 0.5:F", {.normalized = true}), "rndd");
    assert_contains(lowered("add g2:F g1:F 0.5:F", {.linear = true}), "rndd");
}
