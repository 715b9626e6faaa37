// Parses the command line. This is the only file that includes CLI11, which is slow to compile.
#include "process.hpp"
#include "subcommand.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstring>

namespace gensw::cli {
namespace {

constexpr int usage_status = 2;

CLI::Option *bind(CLI::App &app, const Option &option, bool &flag)
{
    return app.add_flag(option.names, flag, option.help);
}

template <class Value>
CLI::Option *bind(CLI::App &app, const Option &option, Value &value)
{
    CLI::Option *bound = app.add_option(option.names, value, option.help);
    return value == Value{} ? bound : bound->capture_default_str();
}

template <class Value>
CLI::Option *bind(CLI::App &app, const Option &option, std::vector<Value> &values)
{
    CLI::Option *bound = app.add_option(option.names, values, option.help);
    if (std::is_arithmetic_v<Value>)
        bound->delimiter(',');
    // Otherwise a named list would swallow the positional arguments that follow it.
    return bound->allow_extra_args(bound->get_positional());
}

void add_option(CLI::App &app, const Option &option)
{
    CLI::Option *bound = std::visit([&](auto *target) { return bind(app, option, *target); }, option.target);
    bound->required(option.required);
    if (!option.value_name.empty() || bound->get_positional())
        bound->type_name(option.value_name);
    if (!option.choices.empty())
        bound->check(CLI::IsMember(option.choices));
}

std::string footer(const Description &description)
{
    std::string text = description.command ? "The program to run and its arguments follow \"--\".\n\n" : "";
    text += "Example:\n  ";
    for (const char letter : description.example)
        text += letter == '\n' ? "\n  " : std::string(1, letter);
    return text;
}

void add_subcommand(CLI::App &app, const Description &description)
{
    CLI::App *parser = app.add_subcommand(description.name, description.summary);
    parser->footer(footer(description));
    for (const Option &option : description.options)
        add_option(*parser, option);
}

int usage_error(const std::string &message, const std::string &subcommand)
{
    fmt::print(stderr, "gensw: {}\nTry 'gensw {}--help'.\n", message,
               subcommand.empty() ? "" : subcommand + ' ');
    return usage_status;
}

int run(int argc, char **argv)
{
    CLI::App app("Runs, traces and explains OpenCL kernels on the gensw driver", "gensw");
    app.set_version_flag("--version", "gensw " GENSW_VERSION);
    app.require_subcommand(0, 1);

    const auto subcommands = all_subcommands();
    Subcommand *chosen = nullptr;
    Description chosen_description;
    for (const auto &subcommand : subcommands) {
        const Description description = subcommand->describe();
        add_subcommand(app, description);
        if (argc > 1 && description.name == argv[1]) {
            chosen = subcommand.get();
            chosen_description = description;
        }
    }

    // The parser never sees the user's command: it would take words such as "[a,b]" apart.
    std::vector<std::string> *command = chosen_description.command;
    char **const end = argv + argc;
    char **const dashes =
        command ? std::find_if(argv, end, [](const char *word) { return !std::strcmp(word, "--"); }) : end;
    if (dashes != end)
        command->assign(dashes + 1, end);
    const std::string no_command = "put \"--\" and then the program to run after the options";

    try {
        app.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::Success &request) {
        return app.exit(request);
    } catch (const CLI::ParseError &error) {
        const bool stray_command =
            command && command->empty() && dynamic_cast<const CLI::ExtrasError *>(&error);
        return usage_error(error.what() + (stray_command ? "; " + no_command : ""), chosen_description.name);
    }
    if (!chosen)
        return usage_error("name a subcommand", "");
    if (command && command->empty())
        return usage_error(no_command, chosen_description.name);

    const int status = chosen->run();
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
        throw Error("cannot write the output: {}", std::strerror(errno));
    return status;
}

} // namespace
} // namespace gensw::cli

int main(int argc, char **argv)
{
    try {
        return gensw::cli::run(argc, argv);
    } catch (const std::exception &error) {
        std::fflush(stdout);
        std::fprintf(stderr, "gensw: %s\n", error.what());
        const auto *failure = dynamic_cast<const gensw::cli::StartError *>(&error);
        return failure ? failure->status() : 1;
    }
}
