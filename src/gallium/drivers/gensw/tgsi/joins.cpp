// A slot needs a variable where paths join if one of them writes it and it is live there. Structured flow
// gives both facts without a graph: the writes in one walk forward, liveness in a few walks back.
#include "tgsi/slots.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace gensw::tgsi {
namespace {

using JoinMap = std::unordered_map<size_t, Joins>;

bool is_jump(const Instruction &instruction)
{
    return instruction.opcode == TGSI_OPCODE_BRK || instruction.opcode == TGSI_OPCODE_CONT;
}

void sort_unique(std::vector<Slot> &slots)
{
    std::sort(slots.begin(), slots.end());
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
}

void append(std::vector<Slot> &to, const std::vector<Slot> &slots)
{
    to.insert(to.end(), slots.begin(), slots.end());
}

// Fills the joins with the slots that are written, live or not. `openers` gets the start of each ENDIF and
// ENDLOOP.
JoinMap find_writes(std::span<const Instruction> code, std::unordered_map<size_t, size_t> &openers)
{
    struct Construct {
        size_t start = 0;
        std::vector<Slot> anywhere, in_branch, arriving;
        bool has_else = false;
    };
    std::vector<Construct> open(1);
    JoinMap joins;

    for (size_t at = 0; at < code.size(); at++) {
        const tgsi_opcode opcode = code[at].opcode;
        Construct &inner = open.back();
        for_each_write(code[at], [&](Slot slot) {
            inner.anywhere.push_back(slot);
            inner.in_branch.push_back(slot);
        });
        if (opcode == TGSI_OPCODE_ELSE || opcode == TGSI_OPCODE_ENDIF) {
            if (!is_jump(code[at - 1]))
                append(inner.arriving, inner.in_branch);
            inner.has_else |= opcode == TGSI_OPCODE_ELSE;
            inner.in_branch.clear();
        }
        if (opcode == TGSI_OPCODE_IF || opcode == TGSI_OPCODE_UIF || opcode == TGSI_OPCODE_BGNLOOP) {
            open.push_back({at});
        } else if (opcode == TGSI_OPCODE_ENDIF || opcode == TGSI_OPCODE_ENDLOOP) {
            sort_unique(inner.anywhere);
            sort_unique(inner.arriving);
            openers[at] = inner.start;
            Joins &join = joins[inner.start];
            join = opcode == TGSI_OPCODE_ENDLOOP ? Joins{inner.anywhere, inner.anywhere}
                                                 : Joins{{}, inner.arriving, inner.has_else};
            Construct &outer = open.end()[-2];
            append(outer.anywhere, inner.anywhere);
            append(outer.in_branch, join.at_end);
            open.pop_back();
        }
    }
    return joins;
}

class SlotSet {
public:
    explicit SlotSet(size_t slot_count = 0) : words_(slot_count / 64 + 1) {}

    bool contains(Slot slot) const { return words_[slot / 64] >> slot % 64 & 1; }
    void insert(Slot slot) { words_[slot / 64] |= uint64_t{1} << slot % 64; }
    void erase(Slot slot) { words_[slot / 64] &= ~(uint64_t{1} << slot % 64); }
    void merge(const SlotSet &other)
    {
        std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
    }
    bool operator==(const SlotSet &) const = default;

private:
    std::vector<uint64_t> words_;
};

class Liveness {
public:
    Liveness(std::span<const Instruction> code, size_t slot_count) : code_(code), none_(slot_count) {}

    // Walks from the last instruction to the first, and shows `visit` what is live at each ENDIF, ENDLOOP and
    // BGNLOOP. That is the whole truth once a walk returns false: each carries it one loop deeper.
    bool walk_back(const std::unordered_map<size_t, size_t> &openers, auto visit)
    {
        bool has_changed = false;
        SlotSet live = none_;
        for (size_t at = code_.size(); at-- > 0;) {
            switch (code_[at].opcode) {
            case TGSI_OPCODE_ENDIF:
                visit(at, live);
                other_branches_.push_back(live);
                break;
            case TGSI_OPCODE_ELSE: std::swap(live, other_branches_.back()); break;
            case TGSI_OPCODE_IF:
            case TGSI_OPCODE_UIF:
                live.merge(other_branches_.back());
                other_branches_.pop_back();
                break;
            case TGSI_OPCODE_ENDLOOP:
                visit(at, live);
                loops_.push_back({&at_start_.try_emplace(openers.at(at), none_).first->second, live});
                [[fallthrough]];
            case TGSI_OPCODE_CONT: live = *loops_.back().at_start; break;
            case TGSI_OPCODE_BRK: live = loops_.back().at_end; break;
            case TGSI_OPCODE_BGNLOOP:
                visit(at, live);
                has_changed |= std::exchange(*loops_.back().at_start, live) != live;
                loops_.pop_back();
                break;
            default: break;
            }
            for_each_write(code_[at], [&](Slot slot) { live.erase(slot); });
            for_each_read(code_[at], [&](Slot slot) { live.insert(slot); });
        }
        return has_changed;
    }

private:
    struct Loop {
        SlotSet *at_start;
        SlotSet at_end;
    };

    std::span<const Instruction> code_;
    const SlotSet none_;
    std::unordered_map<size_t, SlotSet> at_start_;
    std::vector<SlotSet> other_branches_;
    std::vector<Loop> loops_;
};

} // namespace

JoinMap find_joins(std::span<const Instruction> code, size_t slot_count)
{
    std::unordered_map<size_t, size_t> openers;
    JoinMap joins = find_writes(code, openers);

    Liveness liveness(code, slot_count);
    while (liveness.walk_back(openers, [](size_t, const SlotSet &) {})) {
    }
    liveness.walk_back(openers, [&](size_t at, const SlotSet &live) {
        const bool is_start = code[at].opcode == TGSI_OPCODE_BGNLOOP;
        std::erase_if(is_start ? joins[at].at_start : joins[openers[at]].at_end,
                      [&](Slot slot) { return !live.contains(slot); });
    });
    return joins;
}

} // namespace gensw::tgsi
