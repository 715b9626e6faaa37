// gensw exec
#include "installation.hpp"
#include "subcommand.hpp"

namespace gensw::cli {
namespace {

class Exec : public Subcommand {
public:
    Description describe() override
    {
        return {
            .name = "exec",
            .summary = "Run an OpenCL program on gensw",
            .example = "gensw exec -- clinfo --list",
            .command = &command_,
        };
    }

    int run() override { become_command(command_, driver_environment()); }

private:
    std::vector<std::string> command_;
};

} // namespace

std::unique_ptr<Subcommand> make_exec()
{
    return std::make_unique<Exec>();
}

} // namespace gensw::cli
