#include "pipe/failure.hpp"

#include "util/debug.hpp"

namespace gensw::pipe {
namespace {

thread_local std::shared_ptr<Failure> latest;

} // namespace

std::shared_ptr<Failure> report_failure(const std::exception &error)
{
    warn(error.what());
    latest = std::make_shared<Failure>();
    latest->message = error.what();
    return latest;
}

const char *take_failure()
{
    return latest && !latest->is_taken.exchange(true) ? latest->message.c_str() : nullptr;
}

} // namespace gensw::pipe
