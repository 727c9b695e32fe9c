#include "parse/compilers_headers.h"

#include "llvm/Support/Path.h"

namespace opcount {
namespace {

class WithoutGccAtomics : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    if (is_hidden(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (is_hidden(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  bool is_hidden(llvm::StringRef path) {
    return llvm::sys::path::filename(path) == "stdatomic.h" &&
           exists(llvm::sys::path::parent_path(path) + "/stdint-gcc.h");
  }
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> without_gcc_atomics(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<WithoutGccAtomics>(std::move(files));
}

}  // namespace opcount
