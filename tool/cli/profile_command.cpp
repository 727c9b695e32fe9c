// `profile`: builds and runs a program once for each pass, and puts what they measured together.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "command/compiler_line.h"
#include "command/installation.h"
#include "command/project.h"
#include "command/run.h"
#include "html/page.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"
#include "machine/roofs.h"
#include "profile/choice.h"
#include "profile/combine.h"
#include "profile/merge.h"
#include "profile/read.h"
#include "profile/write.h"
#include "render/answer.h"
#include "render/numbers.h"
#include "render/text.h"
#include "support/console.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Level = Options::Level;

struct ProfileRequest {
  RunRequest run;  ///< Has no files if there is a `build`.
  std::string arguments, build, gpu;
  Words program;
  fs::path roofs = usual_roofs_file();
};

/// As much of the end of a path as tells it from the run's other files.
std::string shortest_name(const std::string& path, const Profile& profile) {
  const std::string name = fs::path(path).filename();
  const auto is_alike = [&](const FileCounts& file) { return file.path.ends_with("/" + name); };
  return std::ranges::count_if(profile.files, is_alike) == 1 ? name : path;
}

bool has_gpu_kernels(const Profile& profile) {
  return llvm::any_of(profile.kernels, [](const KernelCounts& each) { return !each.gpu_launches.empty(); });
}

class Profiler {
 public:
  Profiler(const ProfileRequest& request, const Options& options) : request_(request), options_(options) {}

  Profile run() {
    std::vector<Roofs> roofs = gpu_roofs();
    const Profile survey = pass(Level::Ops, "finding the kernels", {"OPCOUNT_TIME_TREE=1"});
    // The processor's caches say nothing of a GPU, nor does the time of an emulated one.
    if (has_gpu_kernels(survey) ||
        llvm::any_of(request_.run.files, [](auto& file) { return file.ends_with(".cu"); })) {
      const bool is_on_gpu = options_.cuda == Options::Cuda::Device && has_gpu_kernels(survey);
      passes_ = 2 + is_on_gpu;
      const Profile timed = is_on_gpu ? pass(Level::Time, "timing them") : Profile{};
      Profile counts = count();
      if (is_on_gpu) add_native_times(counts, timed);
      counts.roofs = std::move(roofs);
      return counts;
    }
    if (options_.kernels.empty())
      for (const Place& place : choose_kernels(survey))
        chosen_[shortest_name(place.file, survey) + ":" + std::to_string(place.line)] = place;
    for (const auto& [pattern, place] : chosen_) options_.kernels.push_back(pattern);

    const Profile timed = pass(Level::Time, "timing them");
    drop_doubles(timed);
    roofs.push_back(roofs_of_this_machine(1, request_.roofs));
    const Profile simulated =
        pass(Level::Traffic, "simulating the caches", settings_of_simulation(roofs.back(), timed));
    Profile counts = count();
    add_native_times(counts, timed);
    add_traffic(counts, simulated);
    if (counts.tree && survey.tree) add_tree_times(*counts.tree, *survey.tree);
    unsigned threads = 1;
    for (const KernelCounts& kernel : counts.kernels)
      threads = std::max<unsigned>(threads, kernel.threads.size());
    if (Roofs team = roofs_of_this_machine(threads, request_.roofs); team.threads > 1)
      roofs.push_back(std::move(team));
    counts.roofs = std::move(roofs);
    return counts;
  }

  const Options& options() const { return options_; }
  int status() const { return status_; }

 private:
  Profile count() { return pass(options_.level, "measuring footprints"); }

  std::vector<Roofs> gpu_roofs() const {
    if (request_.gpu.empty()) return {};
    for (const Roofs& roofs : read_roofs(request_.roofs).roofs)
      if (roofs.gpu && roofs.machine == request_.gpu) return {roofs};
    throw InputError(request_.roofs.string() + " has no roofs of a GPU named " + request_.gpu);
  }

  /// A chosen kernel that is nearly all of the one around it, as the loop of a marked function is, adds
  /// nothing.
  void drop_doubles(const Profile& timed) {
    constexpr double nearly_all = 0.95;
    for (const KernelCounts& kernel : timed.kernels) {
      const KernelCounts* outer =
          kernel.parents.size() == 1 ? kernel_named(timed, kernel.parents.front()) : nullptr;
      if (!outer || outer->reps != kernel.reps ||
          kernel.native_nanoseconds < nearly_all * outer->native_nanoseconds)
        continue;
      for (const auto& [pattern, place] : chosen_)
        if (place == static_cast<const Place&>(kernel)) std::erase(options_.kernels, pattern);
    }
  }

  static Words settings_of_simulation(const Roofs& roofs, const Profile& timed) {
    constexpr Count most_plain_runs = 4, least_milliseconds = 500;
    Words caches;
    for (const BandwidthRoof& level : roofs.bandwidths)
      if (level.cache_bytes != 0)
        caches.push_back(std::to_string(level.cache_bytes) + ":" + std::to_string(level.ways) + ":" +
                         std::to_string(level.sharers));
    const Count milliseconds =
        timed.native_nanoseconds / std::max<std::size_t>(timed.shares.size(), 1) / 1'000'000;
    return {"OPCOUNT_CACHES=" + llvm::join(caches, ","),
            "OPCOUNT_TRAFFIC_MILLISECONDS=" +
                std::to_string(std::max(most_plain_runs * milliseconds, least_milliseconds))};
  }

  Words build(Level level, const fs::path& folder) const {
    Options options = options_;
    options.level = level;
    if (!request_.build.empty()) return build_project(request_.build, options, folder), request_.program;
    RunRequest run = request_.run;
    if (passes_done_ > 1) run.flags.emplace_back("-w");
    return build_program(run, options, folder);
  }

  Profile pass(Level level, const std::string& purpose, const Words& settings = {}) {
    using Clock = std::chrono::steady_clock;
    const auto seconds_since = [](Clock::time_point start) {
      return three_digits(std::chrono::duration<double>(Clock::now() - start).count()) + " s";
    };
    const std::string lead = "[" + std::to_string(++passes_done_) + "/" + std::to_string(passes_) + "] ";
    const ScratchFolder scratch;
    std::cerr << lead << purpose << '\n';
    Clock::time_point start = Clock::now();
    const Words program = build(level, scratch.path());
    const std::string built = seconds_since(start);

    const fs::path results = scratch.path() / "results", log = scratch.path() / "log";
    fs::create_directory(results);
    Words command = {"env", "OPCOUNT_OUTPUT=" + output_pattern_for(results / "counts.json")};
    llvm::append_range(command, settings);
    llvm::append_range(command, program);
    if (input_start_ >= 0) lseek(STDIN_FILENO, input_start_, SEEK_SET);
    write_file(log, "");
    start = Clock::now();
    // The program's own timers mean something only in the timed run.
    const int status = run_program(command, level == Level::Time ? fs::path() : log);
    std::cerr << lead << "built in " << built << ", ran in " << seconds_since(start) << '\n';
    return gather(results, level, status, log);
  }

  Profile gather(const fs::path& results, Level level, int status, const fs::path& log) {
    const std::string ending = "the program ended with status " + std::to_string(status);
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(results))
      if (file.extension() == ".json") files.push_back(file);
    if (files.empty()) throw InputError(ending + " and wrote no counts" + end_of_log(log));
    Profile profile = files.size() == 1 ? read_profile(files.front()) : merge_profiles(files);
    for (Share& share : profile.shares) share.name = fs::path(share.name).filename();
    if (level == Level::Traffic && status != 128 + SIGINT) return profile;
    if (!profile.complete) throw InputError(ending + ", by a signal" + end_of_log(log));
    if ((level == Level::Time) != (profile.level == Profile::Level::Time) ||
        (level >= Level::Bytes) != profile.has_memory())
      throw InputError(
          "the program still has objects of the pass before; --build must rebuild it from scratch");
    if (passes_done_ > 1 && status != status_)
      throw InputError(ending + ", but with " + std::to_string(status_) +
                       " in the first pass. Each pass runs it again, so its input cannot be a pipe" +
                       end_of_log(log));
    if (passes_done_ == 1 && status != 0) warn(ending);
    status_ = status;
    return profile;
  }

  const ProfileRequest& request_;
  Options options_;
  std::map<std::string, Place> chosen_;  ///< By the value of `--kernel` that names each.
  const off_t input_start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
  unsigned passes_done_ = 0, passes_ = 4;
  int status_ = 0;
};

void complete(ProfileRequest& request, const Options& options, const Words& after_dashes) {
  if (options.level < Level::Bytes || options.level == Level::Trace)
    throw InputError("profile takes --level=bytes, its default, or --level=memory");
  if (request.build.empty() == request.run.files.empty())
    throw InputError("name the source files, or give --build 'COMMAND' -- PROGRAM ARGS...");
  if (!request.build.empty() && after_dashes.empty()) throw InputError("name the program to run after `--`");
  (request.build.empty() ? request.run.flags : request.program) = after_dashes;
  request.run.arguments = shell_words(request.arguments);
  if (request.run.output.extension() == ".html")
    throw InputError("--output names the JSON file; the page is written beside it");
  prepare_output(request.run);
}

void profile(const ProfileRequest& request, const Options& options, Session& session) {
  Profiler profiler(request, options);
  const Profile counts = profiler.run();
  const fs::path &json = request.run.output, html = fs::path(json).replace_extension(".html");
  write_profile(counts, json);
  PageOptions page;
  page.title =
      fs::path(request.build.empty() ? request.run.files.front() : request.program.front()).filename();
  write_file(html, compose_page(counts, page).html);

  document::Document answer = compose_answer(counts);
  document::List files{"",
                       {"The page is " + html.string() + ", and `count-instrument report " +
                        shell_line({json}) + "` has the details."}};
  if (!request.build.empty())
    files.items.emplace_back("The project is left instrumented; rebuild it before you use it.");
  answer.insert(answer.end(), {document::Heading{"Files"}, files});
  write_text(answer, std::cout << '\n');
  // On one line, so that it can be copied.
  if (!profiler.options().kernels.empty())
    std::cout << "  - These options give `profile`, `run` or `cc` the same kernels:\n    "
              << shell_line(flags_of(profiler.options())) << '\n';
  flush_output();
  session.status = profiler.status();
}

CLI::Option* add_roofs_file(CLI::App& command, fs::path& file) {
  return command
      .add_option("--roofs", file, "The file that keeps measured roofs (default: in your cache folder)")
      ->type_name("F");
}

void add_roofs(CLI::App& app) {
  struct Request {
    fs::path file = usual_roofs_file();
    std::vector<unsigned> threads = {1, llvm::hardware_concurrency().compute_thread_count()};
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command =
      *app.add_subcommand("roofs", "Measure this machine's roofs, or show those that are kept");
  add_roofs_file(command, request->file);
  command.add_option("--threads", request->threads, "Default: 1, and one a processor")
      ->delimiter(',')
      ->check(CLI::Range(1U, 1U << 16).description(""));
  command.callback([request] {
    document::List list;
    for (const unsigned threads : std::set(request->threads.begin(), request->threads.end())) {
      const Roofs roofs = roofs_of_this_machine(threads, request->file);
      list.title = roofs.machine + ", kept in " + request->file.string();
      list.items.push_back(described(roofs));
    }
    write_text({list}, std::cout);
    flush_output();
  });
}

}  // namespace

void add_profile_commands(CLI::App& app, Session& session) {
  CLI::App& command = *app.add_subcommand(
      "profile", "Find a program's kernels, their speed, what limits them and what to change");
  const auto request = std::make_shared<ProfileRequest>();
  add_run_options(command, request->run, request->arguments);
  command
      .add_option("--build", request->build,
                  "Rebuilds a project from scratch; its program and arguments follow `--`")
      ->type_name("'COMMAND'")
      ->excludes("--args", "--compiler");
  add_roofs_file(command, request->roofs);
  command.add_option("--gpu", request->gpu, "The GPU whose roofs, in that file, bound CUDA kernels")
      ->type_name("NAME");
  const std::shared_ptr<Options> options = add_counting_options(command);
  options->level = Level::Bytes;
  options->libraries = true;
  command.get_option("--level")->description("bytes (the default), or memory for footprints by line too");
  command.callback([&session, request, options] {
    complete(*request, *options, session.after_dashes);
    session.failure_status = exit_run_failed;
    profile(*request, *options, session);
  });
  add_roofs(app);
}

}  // namespace opcount
