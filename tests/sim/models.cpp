#include "machine/host_gpu.hpp"
#include "sim/model/model.hpp"
#include "support/unit.hpp"

using namespace gensw;

namespace {

std::string refusal(const std::string &text)
{
    return unit::error_of([&] { sim::parse_model(text); });
}

std::string with_constants(const std::string &constants)
{
    return R"({"version": 1, "base": "hsw-gt2", "constants": {)" + constants + "}}";
}

} // namespace

TEST(built_in_models_have_haswells_sizes_and_name_their_sources)
{
    for (const auto &[name, eus] : {std::pair("hsw-gt1", 10), {"hsw-gt2", 20}, {"hsw-gt3", 40}}) {
        const sim::Model model = sim::load_model(name);
        assert_int_equal(model.threads(), 7 * eus);
        for (const auto &[key, constant] : model.constants)
            assert_false(constant.source.empty());
    }
    assert_int_equal(sim::load_model("hsw-gt2").peak_gflops(), 384);
}

TEST(a_file_may_have_a_byte_order_mark_crlf_and_comments)
{
    assert_int_equal(
        sim::parse_model("\xef\xbb\xbf\r\n" + with_constants("// more\r\n\t\"subslices\": 3\r\n")).eus(), 30);
}

TEST(bad_models_are_refused_with_the_cause)
{
    assert_contains(refusal("{\n\"version\": 1,,}"), "line 2");
    assert_contains(refusal(R"({"version": 2})"), "\"version\" must be 1");
    assert_contains(refusal(R"({"version": 1})"), "clock_mhz is missing");
    assert_contains(refusal(R"({"version": 1, "base": "gen12"})"), "one of hsw-gt1, hsw-gt2, hsw-gt3");
    assert_contains(refusal(R"({"version": 1, "subslices": 3})"), "unknown key \"subslices\"");
    assert_contains(refusal(with_constants(R"("subslice": 3)")), "no constant \"subslice\"");
    assert_contains(refusal(with_constants(R"("subslices": 0)")), "whole number from 1 to 64");
    assert_contains(refusal(with_constants(R"("subslices": 1.5)")), "whole number");
    assert_contains(refusal(with_constants(R"("subslices": "3")")), "must be a number");
    assert_contains(refusal(with_constants(R"("integer_fpus": 3)")), "only 2 fpus");
    assert_contains(refusal(std::string(100000, '[')), "nested");
}

TEST(a_pci_id_picks_the_model)
{
    const cli::PciId gpus[] = {{0x1002, 0x0412}, {0x8086, 0x0d22}, {0x8086, 0x0412}, {0x8086, 0x0162}};
    assert_string_equal(cli::model_of(gpus).c_str(), "hsw-gt3");
    assert_string_equal(cli::model_of(std::span(gpus).last(2)).c_str(), "hsw-gt2");
    assert_contains(unit::error_of([&] { cli::model_of(std::span(gpus).last(1)); }), "only 8086:0162");
    assert_contains(unit::error_of([] { cli::model_of({}); }), "no GPU at all");
}
