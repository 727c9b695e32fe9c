// What the user asked to have counted.
#pragma once
#include <string>
#include <vector>

#include "plan/library_headers.h"

namespace opcount {

struct Options {
  enum class Level { Time, Ops, Traffic, Bytes, Memory, Trace };
  enum class Wrap { Needed, All };
  enum class Cuda { Device, Host };
  /// What is being instrumented: C or C++, CUDA for the CPU, or what one of nvcc's two passes sees.
  enum class Pass { Plain, Emulation, HostSide, DeviceSide };

  Level level = Level::Memory;
  Wrap wrap = Wrap::Needed;
  Cuda cuda = Cuda::Device;
  Pass pass = Pass::Plain;
  std::vector<std::string> kernels, steps, includes, excludes;
  bool libraries = false;
  bool sweeps = true;  ///< Take every shortcut. The name is that of the flag.

  bool counts() const { return level != Level::Time; }
  /// Whether accesses have probes.
  bool footprints() const { return level > Level::Ops; }
  bool footprints_by_line() const { return level >= Level::Memory; }
  /// Every access must then be probed where it happens, those without a footprint too.
  bool traces() const { return level == Level::Trace; }
  bool shortens_accesses() const {
    return sweeps && (level == Level::Bytes || level == Level::Memory) && wrap == Wrap::Needed;
  }

  bool counts_callees_by_callers() const {
    return pass == Pass::DeviceSide ||
           (pass == Pass::Plain && sweeps && counts() && !traces() && wrap == Wrap::Needed);
  }

  bool counts_libraries() const { return libraries && counts() && pass != Pass::DeviceSide; }
  /// None unless only `--libraries` asks for this system header.
  LibraryHeader library_header(const std::vector<std::string>& paths) const;

  /// `paths` are the names of one file: as it was found, and with its links resolved.
  bool instruments(const std::vector<std::string>& paths, bool is_system) const;
};

/// As in the shell, except that `*` also crosses `/` and `::`.
bool matches_glob(const std::string& glob, const std::string& text);

}  // namespace opcount
