// Running the user's program.
#pragma once

#include "util/error.hpp"

#include <map>
#include <string>
#include <vector>

namespace gensw::cli {

// Variables to set on top of our own environment.
using Environment = std::map<std::string, std::string>;

// The program could not be started. gensw then exits as a shell does: 127 if it is missing, else 126.
class StartError : public Error {
public:
    StartError(const std::string &program, int error_number);
    int status() const { return status_; }

private:
    int status_;
};

// Runs `command` on our standard streams and passes on the signals that ask us to stop, so that the caller
// outlives it. Returns its exit status, or 128 plus the signal that ended it.
int run_command(const std::vector<std::string> &command, const Environment &environment);

// Turns this process into `command`.
[[noreturn]] void become_command(const std::vector<std::string> &command, const Environment &environment);

// Sets the variables in this process.
void apply_environment(const Environment &environment);

} // namespace gensw::cli
