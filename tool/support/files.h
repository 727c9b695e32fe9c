// Whole-file reading and writing, with errors that name the path.
#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace llvm {
class raw_ostream;
}

namespace opcount {

/// Throws InputError.
std::string read_file(const std::filesystem::path& path);

/// As UTF-8 with no byte order mark. Spreadsheets and PowerShell may have saved it as UTF-16.
std::string read_text(const std::filesystem::path& path);

/// Creates missing folders, and follows links. A file appears whole or not at all; a pipe or a device is
/// written to directly. Throws InputError, as `write` may.
void write_file(const std::filesystem::path& path, const std::function<void(llvm::raw_ostream&)>& write);
void write_file(const std::filesystem::path& path, std::string_view text);

/// Through links too. False if either is missing.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace opcount
