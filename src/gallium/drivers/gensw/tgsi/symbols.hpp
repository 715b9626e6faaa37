#pragma once

#include "tgsi/code.hpp"

#include <map>
#include <tuple>

namespace gensw::tgsi {

// Finds the declaration of a register.
class Symbols {
public:
    // Returns false if one of its registers is declared already.
    bool add(const Declaration &declaration)
    {
        const auto next = by_last_.lower_bound({declaration.file, declaration.buffer, declaration.first});
        if (next != by_last_.end() && overlaps(next->second, declaration))
            return false;
        by_last_.emplace(Key{declaration.file, declaration.buffer, declaration.last}, declaration);
        return true;
    }

    // Null if there is none. Of an indirect index, only the offset counts.
    const Declaration *find(const Operand &operand) const
    {
        const int32_t index = operand.index.offset, buffer = operand.dimension.value_or(Index{}).offset;
        const auto next = by_last_.lower_bound({operand.file, buffer, index});
        const bool found =
            next != by_last_.end() && overlaps(next->second, {operand.file, index, index, buffer});
        if (found || operand.file != TGSI_FILE_MEMORY || index != 0)
            return found ? &next->second : nullptr;
        // Mesa's nir_to_tgsi declares shared memory as MEMORY[1], and then names it MEMORY[0].
        const Declaration *second = find(reg(TGSI_FILE_MEMORY, 1));
        return second && second->memory == TGSI_MEMORY_TYPE_SHARED ? second : nullptr;
    }

    // Whether there is a BUFFER[number], or any register of CONST[number].
    bool has_binding(tgsi_file_type file, int32_t number) const
    {
        if (file == TGSI_FILE_BUFFER)
            return find(reg(file, number));
        const auto next = by_last_.lower_bound({file, number, 0});
        return next != by_last_.end() && overlaps(next->second, {file, 0, max_index, number});
    }

private:
    using Key = std::tuple<tgsi_file_type, int32_t, int32_t>;

    static bool overlaps(const Declaration &a, const Declaration &b)
    {
        return a.file == b.file && a.buffer == b.buffer && a.first <= b.last && b.first <= a.last;
    }

    std::map<Key, Declaration> by_last_;
};

} // namespace gensw::tgsi
