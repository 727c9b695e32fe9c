#include "rewrite/prelude.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "opcount/abi.h"
#include "rewrite/output_tokens.h"

namespace opcount {
namespace {

std::string marker_name(unsigned number) { return "__opcount_took_" + std::to_string(number); }

std::string string_list(const std::string& name, const std::vector<std::string>& strings) {
  std::string text = "static const char* const " + name + "[] = {\n";
  for (const std::string& each : strings) text += "  " + string_literal(each) + ",\n";
  return text + "  0};\n";
}

std::vector<std::string> notices_of(const Source& source, const Plan& plan, const Options& options) {
  std::vector<std::string> notices;
  const auto add = [&](Notice kind, const std::string& text) {
    notices.push_back(static_cast<char>(kind) + text);
  };
  add(options.footprints_by_line()               ? Notice::MemoryLevel
      : options.level == Options::Level::Bytes   ? Notice::BytesLevel
      : options.level == Options::Level::Traffic ? Notice::TrafficLevel
      : options.level == Options::Level::Time    ? Notice::TimeLevel
                                                 : Notice::OpsLevel,
      "");
  if (options.pass != Options::Pass::Plain) add(Notice::Cuda, "");
  for (const std::string& symbol : plan.symbols) add(Notice::Symbol, symbol);
  for (const std::string& pattern : options.kernels)
    add(plan.matched_patterns.contains(pattern) ? Notice::MatchedPattern : Notice::Pattern, pattern);
  for (const std::string& warning : source.warnings) add(Notice::Warning, warning);
  for (const std::string& warning : plan.warnings) add(Notice::Warning, warning);
  return notices;
}

}  // namespace

std::string branch_marker(unsigned number) { return "#define " + marker_name(number); }

std::string device_epilogue_of(const TableBuilder& table) {
  std::string text = "static __device__ char __opcount_gpu_taken[__OPCOUNT_GPU_BRANCHES + 1] = {\n";
  for (unsigned number = 0; number < table.branches().size(); ++number)
    text += "#ifdef " + marker_name(number) + "\n1,\n#else\n0,\n#endif\n";
  return text + "0};\n";
}

std::string epilogue_of(const Source& source, const Plan& plan, TableBuilder& table) {
  std::string text =
      "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\nstatic void __opcount_epilogue(void) "
      "{\n";
  for (const Array& array : plan.arrays) {
    const std::string number = std::to_string(table.add_array(array));
    const std::string naming = "  __opcount_static_array(" + number + ", " + array.name + ");\n";
    // The user's compiler may not have seen a declaration that is in a branch, or in a header.
    const unsigned branch = source.files[array.where.file].branch_at(array.declared_at);
    if (branch == none && array.where.file == 0)
      text += naming;
    else if (branch != none)
      text += "#ifdef " + marker_name(table.number_of(Branch{array.where.file, branch})) + "\n" + naming +
              "#endif\n";
  }
  table.enter(std::nullopt);
  for (const auto& [where, reason] : plan.omissions) {
    const unsigned counter = table.add_counter();
    table.add_gap(where, {reason}, counter);
    text += "  __opcount_hit(" + std::to_string(counter) + ");\n";
  }
  for (const auto& [branch, number] : table.branches())
    text += "#ifdef " + marker_name(number) + "\n  __opcount_took_branch(&__opcount_self, " +
            std::to_string(number) + ");\n#endif\n";
  return text + "}\n";
}

std::string prelude_of(const Source& source, const Plan& plan, const Options& options,
                       const TableBuilder& table, const std::string& identity) {
  // C promises string literals of 4095 characters and no more.
  constexpr std::size_t piece_length = 2000;
  const std::string json = to_text(table.table());
  const std::uint64_t hash = llvm::xxh3_64bits(identity + json);
  std::vector<std::string> pieces;
  for (std::size_t at = 0; at < json.size(); at += piece_length)
    pieces.push_back(json.substr(at, piece_length));

  if (options.pass == Options::Pass::DeviceSide) {
    std::string modes;
    for (const Table::Site& site : table.table().sites)
      modes += std::to_string(static_cast<unsigned>(site.mode));
    return "/* Written by count-instrument: what this unit's counters on the GPU stand for. */\n"
           "#ifndef __OPCOUNT_GPU_COUNTERS\n#pragma GCC system_header\n#define __OPCOUNT_GPU_COUNTERS " +
           std::to_string(table.counters()) + "\n#define __OPCOUNT_GPU_KERNELS " +
           std::to_string(table.table().kernels.size()) + "\n#define __OPCOUNT_GPU_BRANCHES " +
           std::to_string(table.branches().size()) + "\n#define __OPCOUNT_GPU_MODES " +
           string_literal(modes) + "\n" + string_list("__opcount_gpu_table", pieces) +
           string_list("__opcount_gpu_notices", notices_of(source, plan, options)) +
           "#include <opcount/cuda/device.h>\n#endif\n";
  }
  return "/* Written by count-instrument: what this unit's counters stand for. */\n#pragma GCC "
         "system_header\n"
         "#define __OPCOUNT_COUNTERS " +
         std::to_string(table.counters()) + "\n#define __OPCOUNT_SITES " +
         std::to_string(table.table().sites.size()) + "\n#define __OPCOUNT_RUNS " +
         std::to_string(table.runs) + "\n#define __OPCOUNT_BY_LINE " +
         (options.footprints_by_line() ? "1" : "0") + "\n#define __OPCOUNT_TRAFFIC " +
         (options.level == Options::Level::Traffic ? "1" : "0") + "\n#define __OPCOUNT_FIRST_SLOT " +
         std::to_string(hash % __opcount_slots) + "\n#define __OPCOUNT_TAG u" + llvm::utohexstr(hash) + "\n" +
         (table.trusts_exports ? "#define __OPCOUNT_TRUSTS_EXPORTS\n" : "") +
         "#undef __BASE_FILE__\n#define __BASE_FILE__ " + string_literal(source.files.front().gcc_spelling) +
         "\n" + string_list("__opcount_table", pieces) +
         string_list("__opcount_notices", notices_of(source, plan, options)) +
         (options.traces() ? table.labels.definitions(table.table()) : "") + "#include <opcount/probes.h>\n" +
         (options.pass == Options::Pass::Emulation ? "#include <opcount/cuda/compiler.h>\n" : "") +
         (options.counts_libraries() ? table.libraries.definitions() : "") +
         (plan.setjmp_calls.empty() ? "" : "#include <opcount/jump_probes.h>\n") +
         (plan.wrapper_edits.empty() ? "" : "#include <opcount/ptr.hpp>\n");
}

}  // namespace opcount
