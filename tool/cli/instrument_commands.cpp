// The commands that instrument: the one with no name, `config`, `run` and `cc`.
#include <iostream>
#include <memory>
#include <thread>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "command/compiler_line.h"
#include "command/installation.h"
#include "command/instrument.h"
#include "command/launcher.h"
#include "command/run.h"
#include "profile/read.h"
#include "render/numbers.h"
#include "render/report.h"
#include "render/text.h"
#include "support/error.h"

namespace opcount {
namespace {

template <class Value>
void add_choice(CLI::App& command, const std::string& name, Value& target,
                const std::map<std::string, Value>& values, const std::string& description) {
  command
      .add_option_function<std::string>(
          name, [&target, values](const std::string& chosen) { target = values.at(chosen); }, description)
      ->check(CLI::IsMember(values))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_jobs(CLI::App& command, unsigned& jobs) {
  jobs = std::max(1U, std::thread::hardware_concurrency());
  command.add_option("-j,--jobs", jobs, "Files to instrument at once (default: one a processor)")
      ->check(CLI::Range(1U, 1U << 16).description(""));
}

void add_main_command(CLI::App& app, Session& session) {
  struct Request {
    std::vector<std::string> files;
    std::string folder, database, compiler;
    unsigned jobs = 1;
  };
  const auto request = std::make_shared<Request>();
  app.add_option("FILE", request->files, "C, C++ or CUDA sources; their compiler flags follow `--`");
  app.add_option("-o", request->folder, "The folder for the instrumented units")->type_name("DIR");
  app.add_option("-p", request->database, "A build folder with compile_commands.json")
      ->type_name("BUILD_DIR");
  app.add_option("--compiler", request->compiler,
                 "The one that will build the units; they are parsed with its macros")
      ->type_name("CXX");
  add_jobs(app, request->jobs);
  // Unlike the callback below, this runs before a command's.
  app.parse_complete_callback([&app] {
    if (!app.get_subcommands().empty() && !app.parse_order().empty())
      throw InputError("options and files go after the command's name");
  });
  app.callback([&app, &session, request, options = add_counting_options(app)] {
    if (!app.get_subcommands().empty()) return;
    if (request->files.empty()) throw InputError("no source file or command is given; see --help");
    if (request->folder.empty()) {
      const bool is_file = std::filesystem::exists(request->files.front());
      throw InputError(is_file ? "name the output folder with -o DIR"
                               : request->files.front() + " is no command and no file; see --help");
    }
    std::vector<CompileCommand> commands =
        commands_for(request->files, session.after_dashes, request->database);
    if (!request->compiler.empty())
      for (CompileCommand& command : commands) set_compiler(command, request->compiler);
    instrument_all(commands, *options, request->folder, request->jobs);
  });
}

void add_config(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("config", "Print the flags that instrumented units need");
  const CLI::Option* cflags = command.add_flag("--cflags")->description("For compiling");
  const CLI::Option* libs = command.add_flag("--libs")->description("For linking; they go after the objects");
  const auto compiler = std::make_shared<std::string>();
  command.add_option("--compiler", *compiler, "A cross compiler, whose programs need another runtime")
      ->type_name("CXX");
  command.callback([cflags, libs, compiler] {
    if (!*cflags && !*libs) throw InputError("config needs --cflags or --libs");
    std::vector<std::string> words = *cflags ? runtime_cflags() : std::vector<std::string>();
    if (*libs) std::ranges::copy(runtime_libs(compiler_words(*compiler)), std::back_inserter(words));
    std::cout << shell_line(words) << '\n';
  });
}

void summarise(const RunResult& result) {
  document::Document summary = compose_report(read_profile(result.counts), {});
  document::List files{"", {"The counts are in " + result.counts.string() + "."}};
  if (!result.trace.empty())
    files.items.push_back("The trace is in " + result.trace.string() + ", for `count-instrument trace`.");
  if (const auto& children = result.counts_of_children; !children.empty())
    files.items.push_back("This report leaves out the counts of " +
                          counted(children.size(), "forked or started program") + ", in " +
                          children.front().string() + (children.size() > 1 ? " and its like" : "") +
                          ". `count-instrument merge` sums them.");
  summary.insert(summary.end(), {document::Heading{"Files"}, files});
  write_text(summary, std::cout << '\n');
}

void add_run(CLI::App& app, Session& session) {
  CLI::App& command =
      *app.add_subcommand("run", "Instrument, compile and run a program, and print its counts");
  const auto request = std::make_shared<RunRequest>();
  const auto arguments = std::make_shared<std::string>();
  add_run_options(command, *request, *arguments);
  command.get_option("FILE")->required();
  command.callback([&session, request, arguments, options = add_counting_options(command)] {
    request->arguments = shell_words(*arguments);
    request->flags = session.after_dashes;
    session.failure_status = exit_run_failed;
    const RunResult result = build_and_run(*request, *options);
    session.status = result.status;
    if (result.counts.empty()) {
      if (result.status != 0) session.failure_status = result.status;
      throw InputError("the program ended with status " + std::to_string(result.status) +
                       " and wrote no counts");
    }
    summarise(result);
  });
}

void add_cc(CLI::App& app, Session& session) {
  CLI::App& command =
      *app.add_subcommand("cc", "Launch the compiler command after `--` on instrumented sources");
  const CLI::Option* strict =
      command.add_flag("--strict")->description("Fail on a source that cannot be instrumented");
  command.callback([&session, strict, options = add_counting_options(command)] {
    session.status = launch_compiler(session.after_dashes, *options, strict->count() > 0);
  });
}

}  // namespace

std::shared_ptr<Options> add_counting_options(CLI::App& command) {
  auto options = std::make_shared<Options>();
  add_choice(command, "--level", options->level,
             {{"time", Options::Level::Time},
              {"ops", Options::Level::Ops},
              {"traffic", Options::Level::Traffic},
              {"bytes", Options::Level::Bytes},
              {"memory", Options::Level::Memory},
              {"trace", Options::Level::Trace}},
             "time: only the reps and time of kernels. ops: operations. traffic: also simulated caches. "
             "bytes: operations, footprints and allocations. memory (the default): also "
             "footprints by line. trace: also a timeline of events");
  add_choice(command, "--wrap", options->wrap,
             {{"needed", Options::Wrap::Needed}, {"all", Options::Wrap::All}},
             "all: retype scalar and pointer locals to opcount::Scalar and opcount::Ptr");
  add_choice(command, "--cuda", options->cuda,
             {{"device", Options::Cuda::Device}, {"host", Options::Cuda::Host}},
             "device (the default): nvcc compiles CUDA, which counts on the GPU. host: it runs on the CPU");
  add_repeatable(command, "--kernel", options->kernels, "GLOB",
                 "Functions of this qualified name are kernels; so is the loop at FILE:LINE");
  add_repeatable(command, "--steps", options->steps, "VAR", "Loops over this variable are step loops");
  add_repeatable(command, "--include", options->includes, "GLOB",
                 "Also instrument the system headers with this path");
  add_repeatable(command, "--exclude", options->excludes, "GLOB",
                 "Do not instrument the files with this path");
  command.add_flag("--libraries", options->libraries,
                   "Also count the standard algorithms, and BLAS, LAPACK, FFTW and cuBLAS by their formulas");
  command.add_flag_callback(
      "--no-sweeps", [options] { options->sweeps = false; },
      "Turn off every speed shortcut in the emitted code. The counts are the same");
  return options;
}

void add_run_options(CLI::App& command, RunRequest& request, std::string& arguments) {
  command.add_option("FILE", request.files, "C, C++ or CUDA sources; their compiler flags follow `--`");
  command.add_option("--compiler", request.compiler, "Default: $CXX or c++; for C alone, $CC or cc")
      ->type_name("CXX");
  command.add_option("--args", arguments, "The program's arguments, quoted as for a shell")
      ->type_name("'A B'");
  command.add_option("--output", request.output, "Where the counts go (default: counts.json)")
      ->type_name("F");
  add_jobs(command, request.jobs);
}

void add_instrument_commands(CLI::App& app, Session& session) {
  add_main_command(app, session);
  add_config(app);
  add_run(app, session);
  add_cc(app, session);
}

}  // namespace opcount
