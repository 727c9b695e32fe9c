// A file's text -> its directives and its skipped code. The preprocessor reports only what it acted on.
#pragma once
#include <utility>
#include <vector>

#include "clang/Basic/LangOptions.h"
#include "plan/source.h"

namespace opcount {

/// `skipped` holds the ranges of offsets that Clang passed over, each from the `#` that begins it.
void scan_directives(SourceFile& file, const std::vector<std::pair<unsigned, unsigned>>& skipped,
                     const clang::LangOptions& language);

}  // namespace opcount
