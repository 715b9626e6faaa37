#include "passes/specialisation.hpp"

namespace gensw::passes {

void Specialisation::set_pointers(const eu::Launch &launch)
{
    pointers.clear();
    for (const eu::PointerArgument &pointer : launch.pointers) {
        const auto fresh = uint32_t(pointers.size());
        pointers.push_back({pointer.input_offset, fresh});
        for (uint32_t earlier = 0; earlier < fresh; earlier++) {
            const eu::Memory &a = pointer.buffer, &b = launch.pointers[earlier].buffer;
            if (a.data >= b.data + b.size || b.data >= a.data + a.size)
                continue;
            const uint32_t joined = pointers[earlier].alias_class;
            for (Pointer &member : pointers)
                if (member.alias_class == joined)
                    member.alias_class = fresh;
        }
    }
}

bool Specialisation::may_alias(const eu::Message &a, const eu::Message &b) const
{
    if (a.space != b.space)
        return false;
    return a.space != eu::Space::Global || a.binding >= pointers.size() || b.binding >= pointers.size() ||
           pointers[a.binding].alias_class == pointers[b.binding].alias_class;
}

} // namespace gensw::passes
