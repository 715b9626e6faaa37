#include "trace/launch.hpp"

#include <string>
#include <utility>

namespace gensw::trace {

Launch::Launch(std::string_view kernel, const Group &kernel_group) : kernel_(kernel)
{
    if (!enabled())
        return;
    const std::string name = "launch " + std::string(kernel);
    group_.emplace(name, &kernel_group).attach_to_current_task();
    task_.emplace(name).note("kernel", kernel);
    count("launches");
}

std::optional<Task> Launch::share(unsigned thread) const
{
    if (!group_)
        return std::nullopt;
    thread_local bool is_named = false;
    if (thread != 0 && !std::exchange(is_named, true))
        name_thread("gensw worker " + std::to_string(thread));
    return std::optional<Task>(std::in_place, kernel_, &*group_);
}

} // namespace gensw::trace
