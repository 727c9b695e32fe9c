// Clang's own headers stand in for those of the user's compiler, which are made of its built-ins.
#pragma once
#include "llvm/Support/VirtualFileSystem.h"

namespace opcount {

/// `files` without GCC's <stdatomic.h>, which Clang's would include in place of its own text.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> without_gcc_atomics(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

}  // namespace opcount
