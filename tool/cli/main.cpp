#include <algorithm>
#include <iostream>
#include <string_view>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "support/console.h"

namespace {

/// Whether what follows `--` is for a compiler. For the other commands it only ends the options.
bool drives_compiler(CLI::App& app, std::string_view first_word) {
  const auto is_named = [&](const CLI::App* command) { return command->get_name() == first_word; };
  return app.get_subcommands(is_named).empty() || first_word == "run" || first_word == "cc" ||
         first_word == "profile" || first_word == "resources" || first_word == "fit";
}

}  // namespace

int main(int argc, char** argv) {
  opcount::Session session;
  CLI::App app(
      "Exact per-line operation counts and bytes touched for C, C++ and CUDA programs.\n"
      "Start with the command `profile`. Without a command, it writes instrumented copies of the files.",
      "count-instrument");
  app.set_version_flag("--version", OPCOUNT_VERSION);
  app.require_subcommand(0, 1);
  opcount::add_profile_commands(app, session);
  opcount::add_instrument_commands(app, session);
  opcount::add_view_commands(app, session);
  opcount::add_fit_command(app, session);
  opcount::add_trace_command(app);
  opcount::add_resources_command(app, session);
  opcount::add_help(app);

  const bool has_compiler = argc > 1 && drives_compiler(app, argv[1]);
  char** const end = argv + argc;
  char** const dashes = has_compiler ? std::find(argv, end, std::string_view("--")) : end;
  if (dashes != end) session.after_dashes.assign(dashes + 1, end);
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
    opcount::flush_output();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return 0;
    if (has_compiler && dashes == end && dynamic_cast<const CLI::ExtrasError*>(&error))
      std::cerr << "What is meant for the compiler goes after `--`.\n";
    return opcount::exit_bad_input;
  } catch (const std::exception& error) {
    std::cerr << "count-instrument: " << error.what() << '\n';
    return session.failure_status;
  }
  return session.status;
}
