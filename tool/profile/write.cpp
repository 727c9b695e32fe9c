#include "profile/write.h"

#include <map>

#include "llvm/Support/JSON.h"
#include "profile/fields.h"
#include "support/files.h"

namespace opcount {
namespace {

using llvm::json::OStream;

template <ProfileRecord Record>
void write(OStream& out, const Record& record);

void write(OStream& out, std::integral auto number) { out.value(number); }

// A share's name comes from the command line, so it need not be UTF-8.
void write(OStream& out, std::string_view text) {
  out.value(llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text));
}

template <class Value>
void write(OStream& out, const std::optional<Value>& value) {
  write(out, *value);
}

template <class Enum>
  requires std::is_enum_v<Enum>
void write(OStream& out, Enum value) {
  write(out, spelling(value));
}

void write(OStream& out, const OpCounts& ops) {
  std::map<llvm::StringRef, std::vector<const OpCount*>> by_type;
  for (const OpCount& entry : ops) by_type[entry.type].push_back(&entry);
  out.object([&] {
    for (const auto& type : by_type) {
      out.attributeObject(type.first, [&] {
        for (const OpCount* entry : type.second) out.attribute(entry->op, entry->count);
      });
    }
  });
}

template <class Entry>
void write(OStream& out, const std::vector<Entry>& entries) {
  out.array([&] {
    for (const Entry& entry : entries) write(out, entry);
  });
}

bool is_left_out(const auto&) { return false; }
bool is_left_out(Count count) { return count == 0; }
template <class Value>
bool is_left_out(const std::optional<Value>& value) {
  return !value;
}
bool is_left_out(const Footprint& footprint) { return footprint.moved() == 0 && footprint.touched == 0; }
bool is_left_out(const Allocations& allocations) {
  return allocations.count == 0 && allocations.bytes == 0 && allocations.places.empty();
}

template <class Entry>
bool is_left_out(const std::vector<Entry>& entries) {
  return entries.empty();
}

template <ProfileRecord Record>
void write_members(OStream& out, const Record& record) {
  for_each_field<Record>([&](const auto& field) {
    if (field.presence == Presence::Optional && is_left_out(record.*field.member)) return;
    out.attributeBegin(field.key);
    write(out, record.*field.member);
    out.attributeEnd();
  });
}

template <ProfileRecord Record>
void write(OStream& out, const Record& record) {
  out.object([&] { write_members(out, record); });
}

}  // namespace

void write_profile(const Profile& profile, const std::filesystem::path& path) {
  write_file(path, [&](llvm::raw_ostream& stream) {
    OStream out(stream, /*IndentSize=*/1);
    out.object([&] {
      out.attribute("format", llvm::StringRef(profile_format));
      out.attribute("version", profile_version);
      write_members(out, profile);
    });
    stream << '\n';
  });
}

void write_roofs(const RoofsFile& roofs, const std::filesystem::path& path) {
  write_file(path, [&](llvm::raw_ostream& stream) {
    OStream out(stream, /*IndentSize=*/1);
    write(out, roofs);
    stream << '\n';
  });
}

}  // namespace opcount
