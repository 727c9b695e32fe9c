// Where counts.json goes.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

#include "base/rank.h"

namespace opcount::runtime {

inline constexpr char default_output[] = "counts.json";

struct ProcessName {
  long pid = 0;
  std::string host;
  Rank rank;
  bool forked = false;  ///< Or started by a program that writes to the same place.
};

/// The folder in which the process began, whatever it has changed to since.
const std::filesystem::path& starting_folder();

/// OPCOUNT_OUTPUT as the process began with it, or the default.
const std::string& output_pattern();

ProcessName own_name(bool forked);

/// `pattern` with %p, %h, %r and %% filled in. A forked child, or one of several ranks, whose pattern would
/// not tell it from the others gets its number before the extension. A child never takes an existing file.
std::filesystem::path output_path(std::string_view pattern, const ProcessName& name);

/// `flags` are those of open. On failure, errno says why.
bool write_file(const std::filesystem::path& path, int flags, std::string_view text);

/// The file appears whole or not at all. Says why on stderr if it cannot be written.
void write_output(const std::filesystem::path& path, std::string_view text);

/// A line on stderr. Safe in a signal handler.
void say(const std::string& message);

}  // namespace opcount::runtime
