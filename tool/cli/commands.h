// The subcommands. Each adds itself to the command line, and stores its exit status when it has run.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include "render/document.h"

namespace opcount {

constexpr int exit_bad_input = 2;
constexpr int exit_run_failed = 125;

struct Session {
  std::vector<std::string> after_dashes;  ///< What follows `--`: compiler flags, or a compiler command.
  int status = 0;
  int failure_status = exit_bad_input;  ///< For an exception.
};

/// An option that takes one value each time, so that it cannot swallow a file's name.
inline CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                                   std::vector<std::string>& values, const std::string& type,
                                   const std::string& help) {
  return command.add_option(name, values, help + "; repeatable")->allow_extra_args(false)->type_name(type);
}

/// On the standard output. The `format` is "text" or "markdown".
void show(const document::Document& document, const std::string& format);

struct Options;
struct RunRequest;
std::shared_ptr<Options> add_counting_options(CLI::App& command);
/// The files, and what else `run` and `profile` share.
void add_run_options(CLI::App& command, RunRequest& request, std::string& arguments);

void add_instrument_commands(CLI::App& app, Session& session);

/// `profile` and `roofs`.
void add_profile_commands(CLI::App& app, Session& session);

/// The commands that read counts.json.
void add_view_commands(CLI::App& app, Session& session);

void add_fit_command(CLI::App& app, Session& session);

void add_trace_command(CLI::App& app);

void add_resources_command(CLI::App& app, Session& session);

/// Comes last: it describes all the others.
void add_help(CLI::App& app);

}  // namespace opcount
