// Whole-file reading and writing, with errors that name the path.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace opcount {

/// Throws InputError.
std::string read_file(const std::filesystem::path& path);

/// Creates missing folders. The file appears whole or not at all. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace opcount
