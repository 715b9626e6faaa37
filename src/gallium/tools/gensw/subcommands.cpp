// The table of subcommands.
#include "subcommand.hpp"

namespace gensw::cli {

std::unique_ptr<Subcommand> make_exec();

std::vector<std::unique_ptr<Subcommand>> all_subcommands()
{
    std::vector<std::unique_ptr<Subcommand>> all;
    all.push_back(make_exec());
    return all;
}

} // namespace gensw::cli
