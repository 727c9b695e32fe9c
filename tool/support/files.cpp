#include "support/files.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "support/error.h"

namespace opcount {

std::string read_file(const std::filesystem::path& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer) throw InputError("cannot read " + path.string() + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  std::error_code failure;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), failure);
  if (!failure) {
    failure = llvm::errorToErrorCode(llvm::writeToOutput(path.string(), [&](llvm::raw_ostream& out) {
      out << text;
      return llvm::Error::success();
    }));
  }
  if (failure) throw InputError("cannot write " + path.string() + ": " + failure.message());
}

}  // namespace opcount
