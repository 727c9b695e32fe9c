// A comment -> the mark that it is, if any.
#pragma once
#include <optional>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "plan/source.h"

namespace opcount {

/// Only the kind and the name are filled in. A comment that looks like a mark and is none is an error.
llvm::Expected<std::optional<Mark>> read_mark(llvm::StringRef comment);

}  // namespace opcount
