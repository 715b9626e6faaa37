// How a subcommand describes itself. The parser, --help, the manual page and shell completion are all made
// from this description, so no subcommand includes the option library. exec.cpp is a short example.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace gensw::cli {

// Where an option's value goes; what it holds beforehand is the default. A bool makes a flag. A list of
// strings takes one value each time that it is named; a list of numbers is written as 64,4,1.
using OptionTarget = std::variant<bool *, std::string *, uint32_t *, uint64_t *, double *,
                                  std::vector<std::string> *, std::vector<uint32_t> *>;

struct Option {
    std::string names; // "-o,--output", or a bare "FILE" for a positional argument
    OptionTarget target;
    std::string help;
    std::string value_name;           // "FILE" or "DIR" makes the shell complete paths
    std::vector<std::string> choices; // if not empty, any other value is refused
    bool required = false;
};

struct Description {
    std::string name;
    std::string summary; // one line, no full stop
    std::string example; // one command line, or several
    std::vector<Option> options;
    std::vector<std::string> *command = nullptr; // if set, the words after "--", of which there must be some
};

class Subcommand {
public:
    virtual ~Subcommand() = default;

    // The options point at members of this object, which are filled in before run().
    virtual Description describe() = 0;

    // Returns the exit status. An exception is printed as "gensw: MESSAGE" and gives status 1.
    virtual int run() = 0;
};

// In the order of `gensw --help`.
std::vector<std::unique_ptr<Subcommand>> all_subcommands();

} // namespace gensw::cli
