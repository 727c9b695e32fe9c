#include "base/destination.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace opcount::runtime {
namespace {

namespace fs = std::filesystem;

// A program that this one starts inherits OPCOUNT_OUTPUT, and learns from this that the file is taken.
constexpr char taken_variable[] = "OPCOUNT_OUTPUT_TAKEN";
constinit bool started_by_owner = false;
constinit Rank own_rank;

// Before MPI_Init, which sets some of a launcher's variables in a program that no launcher started.
[[gnu::constructor]] void find_rank() { own_rank = rank_from_environment(); }

[[gnu::constructor]] void claim_output() {
  const char* taken = std::getenv(taken_variable);
  const fs::path wanted = starting_folder() / output_pattern();
  started_by_owner = taken && wanted == taken;
  setenv(taken_variable, wanted.c_str(), /*overwrite=*/1);
}

/// Follows links, but for those to open files, such as /dev/stdout leads to.
fs::path target_of(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
    if (path.parent_path().filename() == "fd") break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

/// A device, a pipe or an open file: it cannot be replaced, and has no neighbours.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(target_of(path), ignored);
  return fs::is_other(status) || fs::is_symlink(status);
}

fs::path with_mark(fs::path path, const std::string& mark) {
  return path.replace_filename(path.stem().string() + mark + path.extension().string());
}

/// A process id names several programs, after exec or once it is used again. The later ones are numbered.
fs::path first_free(const fs::path& path) {
  static pid_t chooser = 0;
  static unsigned number = 1;
  const auto numbered = [&] { return number == 1 ? path : with_mark(path, "." + std::to_string(number)); };
  std::error_code ignored;
  if (std::exchange(chooser, getpid()) != getpid())
    for (number = 1; fs::exists(starting_folder() / numbered(), ignored);) ++number;
  return numbered();
}

/// Keeps a failed write from ending the program by a signal, which would change its exit status.
class Ignored {
 public:
  explicit Ignored(int number) : number_(number) {
    struct sigaction ignore{};
    ignore.sa_handler = SIG_IGN;
    sigaction(number, &ignore, &previous_);
  }
  ~Ignored() { sigaction(number_, &previous_, nullptr); }
  Ignored(const Ignored&) = delete;
  Ignored& operator=(const Ignored&) = delete;

 private:
  int number_;
  struct sigaction previous_{};
};

// No stdio here: it calls malloc, which a signal may have interrupted.
bool write_all(int file, std::string_view text) {
  const Ignored closed_pipe(SIGPIPE), too_large(SIGXFSZ);
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written >= 0)
      text.remove_prefix(written);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

}  // namespace

bool write_file(const fs::path& path, int flags, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (file < 0) return false;
  const bool written = write_all(file, text);
  return close(file) == 0 && written;
}

const fs::path& starting_folder() {
  std::error_code removed;
  static const fs::path& folder = *new fs::path(fs::current_path(removed));
  return folder;
}

const std::string& output_pattern() {
  static const std::string& pattern = *[] {
    const char* given = std::getenv("OPCOUNT_OUTPUT");
    return new std::string(given && *given ? given : default_output);
  }();
  return pattern;
}

ProcessName own_name(bool forked) {
  char host[HOST_NAME_MAX + 1] = {};
  gethostname(host, HOST_NAME_MAX);
  return {getpid(), host, own_rank, forked || started_by_owner};
}

fs::path output_path(std::string_view pattern, const ProcessName& name) {
  const std::string pid = std::to_string(name.pid), rank = std::to_string(name.rank.number.value_or(0));
  std::string text, used;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char code = pattern[at] == '%' && at + 1 < pattern.size() ? pattern[at + 1] : ' ';
    if (!std::strchr("phr%", code)) {
      text += pattern[at];
      continue;
    }
    text += code == 'p' ? pid : code == 'h' ? name.host : code == 'r' ? rank : "%";
    used += pattern[++at];
  }
  const auto uses = [&](char code) { return used.find(code) != std::string::npos; };
  if (is_stream(starting_folder() / text)) return text;
  std::string mark;
  if (!uses('r') && !uses('p')) mark += name.rank.mark();
  if (name.forked && !uses('p')) mark += "." + pid;
  return name.forked ? first_free(with_mark(text, mark)) : with_mark(text, mark);
}

void write_output(const fs::path& path, std::string_view text) {
  const fs::path target = target_of(path), draft = fs::path(target) += ".part" + std::to_string(getpid());
  if (is_stream(path)
          ? write_file(path, O_APPEND, text)
          : write_file(draft, O_CREAT | O_TRUNC, text) && rename(draft.c_str(), target.c_str()) == 0)
    return;
  const int cause = errno;
  unlink(draft.c_str());
  say("cannot write " + path.string() + ": " + std::strerror(cause));
}

void say(const std::string& message) { write_all(STDERR_FILENO, "opcount: " + message + "\n"); }

}  // namespace opcount::runtime
