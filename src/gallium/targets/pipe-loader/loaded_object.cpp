#include "loaded_object.hpp"

#include <link.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <span>

namespace gensw::target {
namespace {

using Segment = ElfW(Phdr);

struct Search {
    uintptr_t address;
    dl_phdr_info object{};
};

std::span<const Segment> segments_of(const dl_phdr_info &object)
{
    return {object.dlpi_phdr, object.dlpi_phnum};
}

int stop_at_holder(dl_phdr_info *object, size_t, void *data)
{
    auto &search = *static_cast<Search *>(data);
    search.object = *object;
    return std::ranges::any_of(segments_of(*object), [&](const Segment &segment) {
        return segment.p_type == PT_LOAD &&
               search.address - object->dlpi_addr - segment.p_vaddr < segment.p_memsz;
    });
}

} // namespace

LoadedObject::LoadedObject(const void *address)
{
    Search search{uintptr_t(address)};
    if (!dl_iterate_phdr(stop_at_holder, &search))
        return;
    const dl_phdr_info &object = search.object;
    path_ = real_path(*object.dlpi_name ? object.dlpi_name : "/proc/self/exe");
    for (const Segment &segment : segments_of(object))
        if (segment.p_type == PT_LOAD && segment.p_flags == PF_R)
            constant_segments_.emplace_back(
                reinterpret_cast<const char *>(object.dlpi_addr + segment.p_vaddr), segment.p_filesz);
}

// Clover cannot be asked while it is still being constructed, so look for the string " Mesa 22.3.6" itself.
std::string LoadedObject::mesa_version() const
{
    constexpr std::string_view prefix = " Mesa ";
    for (std::string_view rest : constant_segments_) {
        while (const void *found = memmem(rest.data(), rest.size(), prefix.data(), prefix.size())) {
            rest.remove_prefix(static_cast<const char *>(found) - rest.data() + prefix.size());
            const std::string_view version = rest.substr(0, rest.find_first_not_of("0123456789."));
            if (std::ranges::count(version, '.') == 2)
                return std::string(version);
        }
    }
    return {};
}

std::string real_path(const std::string &path)
{
    char resolved[PATH_MAX];
    return realpath(path.c_str(), resolved) ? resolved : "";
}

} // namespace gensw::target
