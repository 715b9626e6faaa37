#include "process.hpp"

#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gensw::cli {
namespace {

std::vector<char *> null_terminated(const std::vector<std::string> &words)
{
    std::vector<char *> pointers;
    for (const std::string &word : words)
        pointers.push_back(const_cast<char *>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> assignments(const Environment &environment)
{
    std::vector<std::string> all;
    for (char **entry = environ; *entry; ++entry)
        if (!environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
            all.emplace_back(*entry);
    for (const auto &[name, value] : environment)
        all.push_back(name + '=' + value);
    return all;
}

// While it lives, the signals that concern a child wait for next() instead of acting on us.
class HeldSignals {
public:
    HeldSignals()
    {
        sigemptyset(&held_);
        for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
            sigaddset(&held_, number);
        // If we inherited an ignored SIGCHLD, the child's status would be thrown away.
        std::signal(SIGCHLD, SIG_DFL);
        sigprocmask(SIG_BLOCK, &held_, &before_);
    }
    ~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

    const sigset_t &before() const { return before_; }

    siginfo_t next() const
    {
        siginfo_t info{};
        while (sigwaitinfo(&held_, &info) < 0) {
        }
        return info;
    }

private:
    sigset_t held_, before_;
};

pid_t spawn(const std::vector<std::string> &command, const Environment &environment, const sigset_t &mask)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, command[0].c_str(), nullptr, &attributes, null_terminated(command).data(),
                     null_terminated(assignments(environment)).data());
    posix_spawnattr_destroy(&attributes);
    if (error)
        throw StartError(command[0], error);
    return child;
}

} // namespace

StartError::StartError(const std::string &program, int error_number)
    : Error("cannot run '{}': {}", program, std::strerror(error_number)),
      status_(error_number == ENOENT ? 127 : 126)
{
}

int run_command(const std::vector<std::string> &command, const Environment &environment)
{
    std::fflush(nullptr);
    const HeldSignals signals;
    const pid_t child = spawn(command, environment, signals.before());
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const siginfo_t signal = signals.next();
        // The terminal signals the whole process group, so the child has had those already.
        if (signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo);
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void become_command(const std::vector<std::string> &command, const Environment &environment)
{
    apply_environment(environment);
    execvp(command[0].c_str(), null_terminated(command).data());
    throw StartError(command[0], errno);
}

void apply_environment(const Environment &environment)
{
    for (const auto &[name, value] : environment)
        setenv(name.c_str(), value.c_str(), 1);
}

} // namespace gensw::cli
