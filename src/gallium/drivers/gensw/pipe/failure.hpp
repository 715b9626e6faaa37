// How a failure gets out through Gallium, where most calls have no result and none has a message.
#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <string>

namespace gensw::pipe {

struct Failure {
    std::string message;
    std::atomic<bool> is_taken = false;
};

// Prints it on stderr and keeps it for take_failure().
std::shared_ptr<Failure> report_failure(const std::exception &error);

// The message of the calling thread's latest failure, once; otherwise null. The text lasts until that
// thread's next failure. Our loader layer turns it into an OpenCL error.
const char *take_failure();

} // namespace gensw::pipe
