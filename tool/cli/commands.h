// The subcommands. Each adds itself to the command line, and stores its exit status when it has run.
#pragma once
#include <string>
#include <vector>

#include <CLI/App.hpp>

namespace opcount {

constexpr int exit_bad_input = 2;
constexpr int exit_run_failed = 125;

struct Session {
  std::vector<std::string> after_dashes;  ///< What follows `--`: compiler flags, or a compiler command.
  int status = 0;
  int failure_status = exit_bad_input;  ///< For an InputError.
};

void add_instrument_commands(CLI::App& app, Session& session);

/// The commands that read counts.json.
void add_view_commands(CLI::App& app, Session& session);

void add_trace_command(CLI::App& app);

void add_resources_command(CLI::App& app, Session& session);

}  // namespace opcount
