#include "command/depfile.h"

#include <map>

#include "command/installation.h"
#include "support/files.h"

namespace opcount {
namespace {

std::string for_make(const std::string& path) {
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

void name_originals(const std::filesystem::path& depfile, const InstrumentedUnit& unit) {
  if (!std::filesystem::is_regular_file(depfile)) return;
  std::map<std::string, std::string> originals;
  for (const EmittedFile& file : unit.files)
    originals[for_make(unit.path.parent_path() / file.name)] =
        for_make(file.original.empty() ? own_path().string() : file.original);

  const std::string rules = read_file(depfile);
  std::string text, word;
  for (const char c : rules + '\n') {
    if ((c != ' ' && c != '\n' && c != ':') || word.ends_with('\\')) {
      word += c;
      if (c != '\n') continue;
      text += word;
    } else {
      const auto found = originals.find(word);
      text += (found == originals.end() ? word : found->second) + c;
    }
    word.clear();
  }
  text.pop_back();
  write_file(depfile, text);
}

}  // namespace opcount
