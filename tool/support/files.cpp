#include "support/files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/raw_ostream.h"
#include "support/error.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<void(llvm::raw_ostream&)>;

/// What must not be replaced. /dev/stdout leads to a regular file where the shell has redirected it.
bool is_stream(const fs::path& path) {
  std::error_code missing;
  return path == "-" || fs::is_other(path, missing) || path.string().starts_with("/dev/std") ||
         path.parent_path() == "/dev/fd";
}

std::error_code write_to(llvm::raw_fd_ostream& out, const Writer& write) {
  // LLVM ends the program if a stream is destroyed with an error.
  const llvm::scope_exit settle([&] {
    out.flush();
    out.clear_error();
  });
  write(out);
  out.flush();
  return out.error();
}

// LLVM's writeToOutput would fill in a "%" of the folder's name too.
std::error_code replace(const fs::path& path, const Writer& write) {
  std::error_code failure;
  const std::string target = fs::weakly_canonical(path, failure);
  if (failure) return failure;
  llvm::ToolOutputFile draft(target + ".part" + std::to_string(llvm::sys::Process::getProcessId()), failure,
                             llvm::sys::fs::OF_None);
  if (!failure) failure = write_to(draft.os(), write);
  if (!failure) fs::rename(draft.getFilename().str(), target, failure);
  return failure;
}

}  // namespace

std::string read_file(const fs::path& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer) throw InputError("cannot read " + path.string() + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

std::string read_text(const fs::path& path) {
  std::string bytes = read_file(path), text;
  const llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
  if (!llvm::hasUTF16ByteOrderMark(raw)) return bytes.erase(0, bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  if (bytes.size() % 2 != 0 || !llvm::convertUTF16ToUTF8String(raw, text))
    throw InputError(path.string() + " is not valid UTF-16");
  return text;
}

void write_file(const fs::path& path, const Writer& write) {
  std::error_code failure;
  if (is_stream(path)) {
    llvm::raw_fd_ostream out(path.string(), failure, llvm::sys::fs::OF_Append);
    if (!failure) failure = write_to(out, write);
  } else {
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), failure);
    if (!failure) failure = replace(path, write);
  }
  if (failure) throw InputError("cannot write " + path.string() + ": " + failure.message());
}

void write_file(const fs::path& path, std::string_view text) {
  write_file(path, [&](llvm::raw_ostream& out) { out << text; });
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

}  // namespace opcount
