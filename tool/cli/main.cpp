#include <algorithm>
#include <iostream>
#include <string_view>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "support/error.h"

int main(int argc, char** argv) {
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  opcount::Session session;
  if (dashes != argv + argc) session.after_dashes.assign(dashes + 1, argv + argc);

  CLI::App app("Exact per-line operation counts and bytes touched for C and C++ programs.",
               "count-instrument");
  app.set_version_flag("--version", OPCOUNT_VERSION);
  app.require_subcommand(0, 1);
  opcount::add_instrument_commands(app, session);
  opcount::add_view_commands(app, session);
  opcount::add_trace_command(app);
  opcount::add_resources_command(app, session);
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : opcount::exit_bad_input;
  } catch (const opcount::InputError& error) {
    std::cerr << "count-instrument: " << error.what() << '\n';
    return session.failure_status;
  }
  return session.status;
}
