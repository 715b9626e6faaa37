#include "runtime/listing.hpp"

#include "eu/text.hpp"
#include "passes/pipeline.hpp"
#include "passes/segments.hpp"
#include "runtime/variant.hpp"
#include "tgsi/import.hpp"
#include "util/float_mode.hpp"

#include <set>

namespace gensw::runtime {
namespace {

passes::Specialisation separate_buffers(const eu::Program &prepared)
{
    passes::Specialisation facts;
    for (const uint32_t offset : wide_arguments(prepared))
        facts.pointers.push_back({offset, uint32_t(facts.pointers.size())});
    return facts;
}

} // namespace

std::vector<uint32_t> wide_arguments(const eu::Program &prepared)
{
    std::set<uint32_t> offsets;
    for (const eu::Instruction &read : prepared.code)
        if (read.message.space == eu::Space::Input && bits(read.dst[0].type) == 64 &&
            read.src[eu::offset_source].is_immediate())
            offsets.insert(read.src[eu::offset_source].value + read.message.displacement);
    return {offsets.begin(), offsets.end()};
}

Listing::Listing(const tgsi::Shader &shader, eu::Size3 group_size)
    : prepared_(tgsi::import(shader)),
      group_size_(prepared_.required_group_size[0] ? prepared_.required_group_size : group_size)
{
    const DefaultFloatMode float_mode;
    passes::prepare(prepared_);
}

std::string Listing::eu_code() const
{
    const DefaultFloatMode float_mode;
    eu::Program program = prepared_;
    passes::optimise(program, separate_buffers(program));
    return eu::print(program);
}

Listing::HostCode Listing::host_code() const
{
    constexpr uint32_t room = passes::Layout::max_width;
    const DefaultFloatMode float_mode;
    VariantKey key{separate_buffers(prepared_), {room, group_size_[1] > 1 ? room : 1, 1}, Effort::Full};
    key.facts.group_size = passes::is_flat(prepared_) ? eu::Size3{} : group_size_;
    HostCode code;
    jit::compile(Lowered(prepared_, key).source(), {&code.llvm, &code.assembly});
    return code;
}

} // namespace gensw::runtime
