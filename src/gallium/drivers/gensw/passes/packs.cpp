// Packs grow towards their sources from the data of vector writes, from variables that a loop updates alike,
// and from the terms of a sum.
#include "passes/packs.hpp"

#include <algorithm>
#include <functional>

namespace gensw::passes {
namespace {

constexpr unsigned deepest_pack = 600;

bool are_alike(const Instruction &a, const Instruction &b)
{
    return a.op == b.op && a.condition == b.condition && a.dst[0].type == b.dst[0].type &&
           std::ranges::equal(a.src, b.src, {}, &Operand::type, &Operand::type);
}

std::vector<double> find_centres(const Program &program)
{
    std::vector<double> centres(program.register_count);
    for (const Instruction &instruction : program.code) {
        double centre = instruction.message.displacement;
        for (const Operand &source : instruction.src)
            centre += is_alu(instruction.op) && source.is_register()
                          ? centres[source.reg()] / double(instruction.src.size())
                          : 0;
        for (const Operand &result : instruction.dst)
            centres[result.reg()] = std::exchange(centre, centre + bytes(result.type));
    }
    return centres;
}

} // namespace

bool TupleOrder::operator()(const Tuple &a, const Tuple &b) const
{
    const auto key = [](const Operand &x) { return std::tuple(x.kind, x.value, bits(x.type)); };
    return std::ranges::lexicographical_compare(a, b, {}, key, key);
}

Packs::Packs(const Program &program, const Structure &structure, const Shapes &shapes, const Layout &layout)
    : program_(program), structure_(structure), shapes_(shapes), layout_(layout), budget_(program.code.size())
{
    if (!layout.packs)
        return;
    const std::vector<Instruction> &code = program.code;
    writers_.resize(program.register_count);
    for (Position at = 0; at < code.size(); at++)
        for (const Operand &result : code[at].dst)
            writers_[result.reg()].push_back(at);
    centres_ = find_centres(program);
    for (Position at = 0; at < code.size(); at++)
        // Components that share a word are cheaper to shift apart.
        if (code[at].is_send(Function::Write) && component_count(code[at]) > 1 &&
            !code[at].message.is_volatile && component_count(code[at]) * bytes(data_type(code[at])) > 4)
            add_write(at, {code[at].src.begin() + eu::data_source, code[at].src.end()});
    for (Position at = 0; at < code.size(); at++)
        if (code[at].op == Opcode::Do)
            seed_loop(at);
    for (const Instruction &instruction : code)
        seed_sum(instruction);
}

std::optional<Instruction> Packs::reread(const Tuple &leaf, Position user) const
{
    std::optional<Instruction> whole;
    Position earliest = user;
    for (const Operand &member : leaf) {
        const Instruction *read = structure_.definition(member);
        if (!read || !read->is_send(Function::Read) || read->message.is_volatile || is_pure(*read))
            return {};
        const auto index = std::ranges::find(read->dst, member.reg(), &Operand::reg) - read->dst.begin();
        eu::Message start = read->message;
        start.displacement += int32_t(bytes(member.type)) * int32_t(index - (&member - leaf.data()));
        if (!whole)
            whole = {.op = Opcode::Send, .dst = leaf, .src = read->src, .message = start};
        if (whole->src != read->src || whole->message != start)
            return {};
        earliest = std::min(earliest, structure_.writes(member.reg()).begin);
    }
    const auto code = program_.code.begin();
    return std::none_of(code + earliest, code + user, std::mem_fn(&Instruction::has_effect)) ? whole
                                                                                             : std::nullopt;
}

Packs::Slot Packs::slot(Register variable) const
{
    const auto found = slots_.find(variable);
    return found == slots_.end() ? Slot{} : found->second;
}

const Tuple *Packs::written_at(Position at) const
{
    const auto found = writes_.find(at);
    return found == writes_.end() ? nullptr : &found->second;
}

const Tuple *Packs::summed_at(Position at) const
{
    const auto found = sums_.find(at);
    return found == sums_.end() ? nullptr : &found->second;
}

// Adding up a vector's components ends in a tree whose partial sums are used once each.
void Packs::seed_sum(const Instruction &root)
{
    const auto is_partial_sum = [&](const Operand &x) {
        const Instruction *made = structure_.definition(x);
        const Range reads = made ? structure_.reads(x.reg()) : Range{};
        return made && made->op == Opcode::Add && reads.begin + 1 == reads.end &&
               program_.code[reads.begin].op == Opcode::Add;
    };
    if (root.op != Opcode::Add || is_partial_sum(root.dst[0]))
        return;
    Tuple terms = root.src;
    for (Tuple::iterator inner; terms.size() <= eu::max_components &&
                                (inner = std::ranges::find_if(terms, is_partial_sum)) != terms.end();) {
        const Instruction &partial = *structure_.definition(*inner);
        *inner = partial.src[0];
        terms.push_back(partial.src[1]);
    }
    if (terms.size() < 4 || !std::has_single_bit(terms.size()) || split(terms).empty())
        return;
    const auto made_at = [&](const Operand &term) { return structure_.writes(term.reg()).begin; };
    std::ranges::sort(terms, {}, made_at);
    const Position last = made_at(terms.back());
    const auto is_beside = [&](const Operand &term) {
        return structure_.block(made_at(term)) == structure_.block(last);
    };
    if (std::ranges::all_of(terms, is_beside) && !structure_.definition(terms[0])->is_copy() &&
        sums_.try_emplace(last, terms).second)
        grow(terms, 0);
}

void Packs::add_write(Position at, const Tuple &data)
{
    grow(writes_[at] = data, 0);
}

// Registers with a stride are cheaper as they are.
bool Packs::is_packable(const Operand &operand) const
{
    return operand.is_register() && (layout_.width == 1 || !shapes_.of(operand).lanes.is_linear());
}

void Packs::grow(const Tuple &tuple, unsigned depth)
{
    if (!seen_.insert(tuple).second)
        return;
    const std::vector<Tuple> sources =
        depth < deepest_pack && budget_ > 0 ? split(tuple) : std::vector<Tuple>();
    if (sources.empty() || structure_.definition(tuple[0])->is_copy()) {
        leaves_.push_back(tuple);
        if (!sources.empty())
            add_variables(sources[0]);
        return;
    }
    budget_--;
    operations_[tuple] = sources;
    for (const Tuple &source : sources)
        grow(source, depth + 1);
}

// The sources of a tuple whose members one operation makes, or nothing.
std::vector<Tuple> Packs::split(const Tuple &tuple) const
{
    const Instruction *first = structure_.definition(tuple[0]);
    if (!first || !is_alu(first->op) || std::ranges::count(tuple, tuple[0]) > 1)
        return {};
    const auto kind = [&](const Operand &x) {
        const Instruction *made = structure_.definition(x);
        return made ? std::pair(made->op, made->message.binding) : std::pair(Opcode::While, eu::no_binding);
    };
    const auto is_broadcast = [&](const Operand &x) {
        return std::ranges::all_of(tuple, [&](const Operand &member) {
            const Instruction *made = structure_.definition(member);
            return made && std::ranges::count(made->src, x) > 0;
        });
    };
    const auto slope = [&](const Tuple &pair) {
        return pair[0].is_register() && pair[1].is_register()
                   ? centres_[pair[1].reg()] - centres_[pair[0].reg()]
                   : 0;
    };
    std::vector<Tuple> sources(first->src.size());
    for (const Operand &member : tuple) {
        const Instruction *made = structure_.definition(member);
        if (!made || !is_packable(member) || !are_alike(*made, *first))
            return {};
        std::vector<Operand> own = made->src;
        // Simplifying has ordered the sources by age, which may differ between members.
        const auto likeness = [&](const Operand &x, size_t n) {
            return (kind(x) == kind(first->src[n])) + (x == first->src[n] && is_broadcast(x));
        };
        const bool commutes = info(made->op).commutes || made->op == Opcode::Mad || made->op == Opcode::Fma;
        if (commutes) {
            const int gain =
                likeness(own[1], 0) + likeness(own[0], 1) - likeness(own[0], 0) - likeness(own[1], 1);
            if (gain > 0 || (gain == 0 && slope(own) * slope(first->src) < 0))
                std::swap(own[0], own[1]);
        }
        for (size_t n = 0; n < own.size(); n++)
            sources[n].push_back(own[n]);
    }
    return sources;
}

// Variables can share a vector if they are always written together, with nothing but ALU work between.
void Packs::add_variables(const Tuple &variables)
{
    const auto is_free = [&](const Operand &x) {
        return is_packable(x) && !structure_.is_value(x.reg()) && !slots_.contains(x.reg()) &&
               std::ranges::count(variables, x) == 1 &&
               writers_[x.reg()].size() == writers_[variables[0].reg()].size();
    };
    if (!std::ranges::all_of(variables, is_free))
        return;
    std::map<Position, Tuple> writes;
    for (size_t nth = 0; nth < writers_[variables[0].reg()].size(); nth++) {
        Range span;
        Tuple data;
        for (const Operand &variable : variables) {
            const Position at = writers_[variable.reg()][nth];
            span = span.with({at, at + 1});
            data.push_back(program_.code[at].src[0]);
        }
        for (Position at = span.begin; at < span.end; at++) {
            const Instruction &between = program_.code[at];
            if (!is_alu(between.op) ||
                (between.src[0].is_register() && !structure_.is_value(between.src[0].reg())))
                return;
        }
        writes[span.end - 1] = data;
    }

    const Tuple *stored = &*variables_.insert(variables).first;
    for (unsigned n = 0; n < variables.size(); n++)
        slots_[variables[n].reg()] = {stored, n};
    for (const auto &[at, data] : writes)
        add_write(at, data);
}

// Variables that the same number of steps of the same kind lead to were most likely one vector.
void Packs::seed_loop(Position loop)
{
    std::map<Register, unsigned> depths;
    std::map<std::tuple<unsigned, Opcode, Type>, Tuple> groups;
    const Range body = structure_.body(loop);
    for (Position at = body.begin; at < body.end; at = structure_.next(at)) {
        const Instruction &instruction = program_.code[at];
        if (!is_alu(instruction.op))
            continue;
        const Operand &result = instruction.dst[0];
        unsigned depth = 0;
        for (const Operand &source : instruction.src)
            depth = std::max(depth, source.is_register() ? depths[source.reg()] : 0);
        const Instruction *made = structure_.definition(instruction.src[0]);
        if (structure_.is_value(result.reg()))
            depths[result.reg()] = depth + 1;
        else if (made && is_packable(result) && !slots_.contains(result.reg()))
            groups[{depth, made->op, made->dst[0].type}].push_back(result);
    }
    for (const auto &[signature, group] : groups)
        for (auto next = group.begin(); group.end() - next > 1;) {
            const auto size = std::bit_floor(std::min<size_t>(group.end() - next, eu::max_components));
            add_variables({next, next + ptrdiff_t(size)});
            next += ptrdiff_t(size);
        }
}

} // namespace gensw::passes
