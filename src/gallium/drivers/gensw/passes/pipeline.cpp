#include "passes/pipeline.hpp"

#include "eu/text.hpp"
#include "eu/validate.hpp"
#include "passes/passes.hpp"
#include "passes/segments.hpp"
#include "passes/unroll.hpp"
#include "util/debug.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gensw::passes {
namespace {

template <class Pass, class... Arguments>
void run(std::string_view name, Pass pass, Program &program, const Arguments &...arguments)
{
    const std::vector<Instruction> before =
        debugging(Debug::Passes) ? program.code : std::vector<Instruction>();
    pass(program, arguments...);
    eu::validate(program, name);
    if (debugging(Debug::Passes) && program.code != before)
        dump_stage(fmt::format("EU code after {}", name), program.name, eu::print(program));
}

void clean_up(Program &program)
{
    run(
        "simplify",
        [](Program &dirty) {
            simplify(dirty);
            remove_dead_code(dirty);
            renumber_registers(dirty);
        },
        program);
}

} // namespace

void prepare(Program &program)
{
    eu::validate(program, "import");
    clean_up(program);
    run("recover_flags", recover_flags, program);
    clean_up(program);
    run("narrow_to_32_bits", narrow_to_32_bits, program);
    clean_up(program);
}

void unroll_for_launch(Program &program, const Specialisation &facts)
{
    if (facts.known_words.empty() && !find_loop_bounds(program).follow_group_size)
        return;
    run("apply_launch_facts", apply_launch_facts, program, facts);
    clean_up(program);
    const auto count_loops = [&] { return std::ranges::count(program.code, Opcode::Do, &Instruction::op); };
    for (auto loops = count_loops(); loops > 0;) {
        run("unroll_inner_loops", unroll_inner_loops, program);
        if (std::exchange(loops, count_loops()) == count_loops())
            break;
        clean_up(program);
    }
}

void optimise(Program &program, const Specialisation &facts)
{
    run("lower_images", lower_images, program, facts);
    optimise_keeping_images(program, facts);
}

void optimise_keeping_images(Program &program, const Specialisation &facts)
{
    run("apply_launch_facts", apply_launch_facts, program, facts);
    run("bind_buffers", bind_buffers, program, facts);
    run("narrow_to_32_bits", narrow_to_32_bits, program);
    clean_up(program);
    run("split_induction_variables", split_induction_variables, program);
    clean_up(program);
    run("canonicalise_offsets", canonicalise_offsets, program);
    clean_up(program);
    run("merge_sends", merge_sends, program, facts);
}

void tune_for_vectors(Program &program)
{
    run("flatten_branches", flatten_branches, program);
    clean_up(program);
    run("forward_private_memory", forward_private_memory, program);
    clean_up(program);
    run("narrow_by_range", narrow_by_range, program);
    clean_up(program);
}

void flatten_groups(Program &program)
{
    run("derive_group_ids", derive_group_ids, program);
}

void fit_to_layout(Program &program, const Layout &layout)
{
    if (program.private_bytes > 0) {
        run("interleave_private_memory", interleave_private_memory, program, layout.lanes());
        clean_up(program);
        run("canonicalise_offsets", canonicalise_offsets, program);
        clean_up(program);
    }
    if (has_barriers(program)) {
        run("predicate_barriers", predicate_barriers, program);
        clean_up(program);
        run("hoist_variable_writes", hoist_variable_writes, program);
        run("spill_across_barriers", spill_across_barriers, program);
        run("remove_dead_code", remove_dead_code, program);
    }
    if (layout.width > 1)
        run("hoist_exit_writes", hoist_exit_writes, program);
}

} // namespace gensw::passes
