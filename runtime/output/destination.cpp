#include "output/destination.h"

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace opcount::runtime {
namespace {

namespace fs = std::filesystem;

struct Launcher {
  const char *rank, *size;
};

// PMIx gives no size, so its ranks are taken for several.
constexpr Launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {"PMIX_RANK", nullptr},
    {"PALS_RANKID", nullptr},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

bool write_whole(const fs::path& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (!file) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written;
}

}  // namespace

const fs::path& starting_folder() {
  std::error_code removed;
  static const fs::path& folder = *new fs::path(fs::current_path(removed));
  return folder;
}

ProcessName own_name(bool forked) {
  char host[HOST_NAME_MAX + 1] = {};
  gethostname(host, HOST_NAME_MAX);
  ProcessName name{getpid(), host, std::nullopt, false, forked};
  for (const Launcher& launcher : launchers) {
    const char* rank = std::getenv(launcher.rank);
    const char* size = launcher.size ? std::getenv(launcher.size) : "";
    if (!rank || !size) continue;
    name.rank = std::strtoul(rank, nullptr, 10);
    name.one_of_several_ranks = std::strcmp(size, "1") != 0;
    break;
  }
  return name;
}

fs::path output_path(std::string_view pattern, const ProcessName& name) {
  const std::string pid = std::to_string(name.pid), rank = std::to_string(name.rank.value_or(0));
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
  fs::path path = text;
  std::string mark;
  if (name.one_of_several_ranks && !uses('r') && !uses('p')) mark += ".rank" + rank;
  if (name.forked && !uses('p')) mark += "." + pid;
  return path.replace_filename(path.stem().string() + mark + path.extension().string());
}

void write_output(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  // Renaming would replace a link or a device, such as /dev/stdout, instead of writing to it.
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft = in_place ? path : fs::path(path) += ".part" + std::to_string(getpid());
  if (write_whole(draft, text) && (in_place || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  dprintf(STDERR_FILENO, "opcount: cannot write %s: %s\n", path.c_str(), std::strerror(errno));
  if (!in_place) fs::remove(draft, ignored);
}

}  // namespace opcount::runtime
