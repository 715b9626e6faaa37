// The steps from EU IR to an allocated Gen program, in the order in which `compile` takes them.
#pragma once

#include "sim/gen/program.hpp"

namespace gensw::sim {

// `uniform` tells for each EU register whether all lanes agree on it.
Program lower(const eu::Program &source, const std::vector<bool> &uniform, unsigned width);
void remove_dead_code(Program &program);
void initialise_unwritten(Program &program);
void read_variables_in_place(Program &program);
void schedule_for_pressure(Program &program);
void write_results_in_place(Program &program);
void schedule_for_latency(Program &program);
void assign_flags(Program &program);

// False if the values do not fit.
bool allocate_registers(Program &program);
void allocate_registers_with_spills(Program &program);

// Throws an Error if some lane could read a value that has been overwritten.
void validate_allocation(const Program &program);

// Drops `do`, for which Gen has no instruction, and gives each branch its target.
void link_branches(Program &program);

} // namespace gensw::sim
