// Figures of counts.json worked out again, byte by byte, from the events of a trace.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace opcount::test {

/// By kernel, under names such as "by_rep.read".
std::map<std::string, std::map<std::string, std::uint64_t>> footprints_in(const std::filesystem::path& trace);

}  // namespace opcount::test
