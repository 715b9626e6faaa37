// The SPIR-V translator exits or aborts on what it does not understand, so a program from outside goes
// through it in a process of its own.
#include "clang-pass/plugin.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace gensw::clang_pass {
namespace {

// Unlike a pipe it never fills, so nobody has to read while the child runs.
class MemoryFile {
public:
    MemoryFile() = default;
    MemoryFile(const MemoryFile &) = delete;
    ~MemoryFile() { close(descriptor); }

    bool fill(std::string_view content) const
    {
        return pwrite(descriptor, content.data(), content.size(), 0) == ssize_t(content.size());
    }

    std::string content() const
    {
        std::string text(std::max<off_t>(lseek(descriptor, 0, SEEK_END), 0), '\0');
        text.resize(std::max<ssize_t>(pread(descriptor, text.data(), text.size(), 0), 0));
        return text;
    }

    const int descriptor = memfd_create("gensw-spirv", MFD_CLOEXEC);
};

// Returns an errno value. The exit status is of no use, since the application may reap our child itself.
int run(std::string command, const MemoryFile (&streams)[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_adddup2(&actions, streams[stream].descriptor, stream);
    char *const arguments[] = {command.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, command.c_str(), &actions, nullptr, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, nullptr, 0) < 0 && errno == EINTR)
        ;
    return error;
}

} // namespace

PreparedSpirv prepare_spirv(std::string_view code)
{
    const std::string plugin = gensw_clang_pass_path();
    const std::string command = plugin.substr(0, plugin.rfind('/')) + "/gensw-spirv-round-trip";
    const MemoryFile streams[3];
    if (const int error = streams[STDIN_FILENO].fill(code) ? run(command, streams) : errno)
        return {.problem = "cannot run " + command + ": " + std::strerror(error)};

    PreparedSpirv result{.code = streams[STDOUT_FILENO].content()};
    if (result.code.empty())
        result.problem = "cannot translate this SPIR-V program: " + streams[STDERR_FILENO].content();
    return result;
}

} // namespace gensw::clang_pass
