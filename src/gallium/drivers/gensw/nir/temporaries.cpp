// A token numbers only 32,768 temporaries, so they are reused, by linear scan. A temporary lives from its
// first mention to its last, or to the end of a loop that mentions it and starts after the first.
#include "nir/emitter.hpp"

#include <algorithm>
#include <queue>

namespace gensw::nir {
namespace {

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

void for_each_temporary(auto &operands, auto visit)
{
    for (auto &operand : operands)
        if (operand.file == TGSI_FILE_TEMPORARY)
            visit(operand.index.offset);
}

// By temporary, the position of the last instruction that needs it.
std::vector<size_t> find_ends(std::span<const tgsi::Instruction> code, size_t count)
{
    struct Loop {
        size_t start;
        std::vector<int32_t> from_outside;
    };
    std::vector<Loop> loops;
    std::vector<size_t> starts(count, SIZE_MAX), ends(count);
    for (size_t at = 0; at < code.size(); at++) {
        const auto mention = [&](int32_t temporary) {
            starts[temporary] = std::min(starts[temporary], at);
            ends[temporary] = at;
            const auto outermost = std::ranges::upper_bound(loops, starts[temporary], {}, &Loop::start);
            if (outermost != loops.end())
                outermost->from_outside.push_back(temporary);
        };
        for_each_temporary(code[at].src, mention);
        for_each_temporary(code[at].dst, mention);
        if (code[at].opcode == TGSI_OPCODE_BGNLOOP)
            loops.push_back({at});
        if (code[at].opcode == TGSI_OPCODE_ENDLOOP) {
            for (const int32_t temporary : loops.back().from_outside)
                ends[temporary] = at;
            loops.pop_back();
        }
    }
    return ends;
}

} // namespace

int32_t pack_temporaries(std::span<tgsi::Instruction> code, const std::vector<bool> &is_wide)
{
    constexpr int32_t unassigned = -1;
    const std::vector<size_t> ends = find_ends(code, is_wide.size());
    std::vector<int32_t> registers(is_wide.size(), unassigned);
    MinHeap<std::pair<size_t, int32_t>> living; // by end
    MinHeap<int32_t> free[2];
    int32_t count = 0;

    const auto assign = [&](int32_t &temporary) {
        int32_t &number = registers[temporary];
        if (number == unassigned) {
            MinHeap<int32_t> &pool = free[is_wide[temporary]];
            if (pool.empty())
                pool.push(count++);
            number = pool.top();
            pool.pop();
            living.emplace(ends[temporary], temporary);
        }
        temporary = number;
    };
    for (size_t at = 0; at < code.size(); at++) {
        for_each_temporary(code[at].src, assign);
        for (; !living.empty() && living.top().first <= at; living.pop())
            free[is_wide[living.top().second]].push(registers[living.top().second]);
        for_each_temporary(code[at].dst, assign);
    }
    return count;
}

} // namespace gensw::nir
