// The layout is that of nir_serialize().
#include "layer/nir_blob.hpp"

#include "compiler/shader_info.h"
#include "util/blob.h"

namespace gensw::layer {
namespace {

// The blob ends with the number of its formats and then the formats. Returns how many of the first
// `candidates` those are.
size_t count_formats(std::string_view nir, std::span<const clover::PrintfFormat> candidates)
{
    std::string tail(sizeof(uint32_t), '\0');
    for (uint32_t count = 1; count <= candidates.size(); count++) {
        const clover::PrintfFormat &format = candidates[count - 1];
        tail.replace(0, sizeof count, to_bytes(count));
        tail.resize((tail.size() + 3) / 4 * 4);
        write(tail, uint32_t(format.argument_sizes.size()));
        write(tail, uint32_t(format.strings.size()));
        for (const uint32_t size : format.argument_sizes)
            write(tail, size);
        tail += format.strings;
        if (nir.ends_with(tail))
            return count;
    }
    return 0;
}

} // namespace

std::string_view nir_of(const clover::Binary &program, const clover::Symbol &kernel)
{
    return std::string_view(program.find_section(kernel, clover::Section::Type::Executable)->data)
        .substr(sizeof(uint32_t));
}

uint32_t static_local_bytes(std::string_view nir)
{
    blob_reader reader;
    blob_reader_init(&reader, nir.data(), nir.size());
    blob_read_uint32(&reader);
    for (uint32_t strings = blob_read_uint32(&reader); strings; strings &= strings - 1)
        blob_read_string(&reader);
    shader_info info{};
    blob_copy_bytes(&reader, &info, sizeof info);
    return info.shared_size;
}

std::vector<clover::PrintfFormat> printf_formats(const clover::Binary &program, const clover::Symbol &kernel)
{
    std::span rest(program.formats);
    for (const clover::Symbol &symbol : program.symbols) {
        const size_t count = count_formats(nir_of(program, symbol), rest);
        if (&symbol == &kernel)
            return {rest.begin(), rest.begin() + count};
        rest = rest.subspan(count);
    }
    return {};
}

} // namespace gensw::layer
