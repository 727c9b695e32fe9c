#include "support/digest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace opcount {

std::string source_digest(std::string_view text) {
  std::string plain(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::erase(plain, '\r');
  return llvm::utohexstr(llvm::xxh3_64bits(plain), /*LowerCase=*/true, /*Width=*/16);
}

}  // namespace opcount
