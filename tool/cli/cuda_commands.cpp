// The `resources` command.
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "render/text.h"
#include "resources/resources.h"
#include "support/console.h"
#include "support/error.h"

namespace opcount {
namespace {

struct Request {
  std::vector<std::string> files;
  std::string log, baseline, compiler;
  BlockShape block;
  bool as_json = false;
};

void show_resources(const Request& request, const std::vector<std::string>& flags) {
  if (request.files.empty() == request.log.empty())
    throw InputError("resources takes either CUDA sources, or the log of a build after --log");
  std::optional<Resources> before;
  if (!request.baseline.empty()) before = read_resources(request.baseline, flags, request.compiler);
  const Resources kernels = request.log.empty()
                                ? compile_for_resources(request.files, flags, request.compiler)
                                : read_resources(request.log, flags, request.compiler);
  if (request.as_json)
    std::cout << resources_json(kernels, before ? &*before : nullptr, request.block);
  else
    write_text(
        before ? compose_changes(*before, kernels, request.block) : compose_resources(kernels, request.block),
        std::cout);
  flush_output();
}

}  // namespace

void add_resources_command(CLI::App& app, Session& session) {
  CLI::App& command =
      *app.add_subcommand("resources", "Show the registers, spills and occupancy of CUDA kernels");
  const auto request = std::make_shared<Request>();
  command.add_option("FILE", request->files, "CUDA sources; nvcc's flags follow `--`");
  command.add_option("--log", request->log, "Read what `nvcc -Xptxas -v` printed instead")->type_name("F");
  command
      .add_option("--baseline", request->baseline, "Show the changes from this source, log or --json output")
      ->type_name("F");
  command.add_option("--compiler", request->compiler, "Default: $CUDACXX or nvcc")->type_name("NVCC");
  command.add_option("--block", request->block.threads, "Threads in a block, for the occupancy")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  command
      .add_option("--dynamic-shared", request->block.dynamic_shared,
                  "Bytes for each block, for the occupancy")
      ->check(CLI::Range(0, 1 << 20));
  command.add_flag("--json", request->as_json, "Print JSON, with whole names");
  command.callback([request, &session] { show_resources(*request, session.after_dashes); });
}

}  // namespace opcount
