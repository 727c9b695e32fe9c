// A study as JSON. docs/trace.md lists the keys.
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_os_ostream.h"
#include "trace/study.h"

namespace opcount::trace {
namespace {

using llvm::json::OStream;

template <class List, class Write>
void objects(OStream& json, llvm::StringRef key, const List& list, Write write) {
  json.attributeArray(key, [&] {
    for (const auto& each : list) json.object([&] { write(each); });
  });
}

void write_place(OStream& json, const std::string& file, unsigned line) {
  if (file.empty()) return;
  json.attribute("file", file);
  json.attribute("line", line);
}

void write_site(OStream& json, const Definition& site) {
  json.attribute("access", site.name);
  json.attribute("mode", name_of_access(Event::Kind(site.detail)));
  write_place(json, site.file, site.line);
}

void write_misses(OStream& json, std::span<const std::uint64_t> counts) {
  json.attribute("accesses", counts.front());
  json.attribute("misses", llvm::json::Array(counts.subspan(1)));
}

void write_levels(OStream& json, llvm::StringRef key, const std::vector<LevelCounts>& levels,
                  const std::vector<Geometry>& geometries = {}) {
  objects(json, key, levels, [&](const LevelCounts& level) {
    json.attribute("accesses", level.accesses);
    json.attribute("misses", level.misses);
    if (geometries.empty()) return;
    const Geometry& geometry = geometries[&level - levels.data()];
    json.attribute("size", geometry.size);
    json.attribute("ways", geometry.ways);
    json.attribute("line_size", geometry.line);
  });
}

void write_items(OStream& json, const Archive& archive, const Caches& caches) {
  objects(json, "lines", misses_by_line(archive, caches), [&](const auto& entry) {
    write_place(json, entry.first.first, entry.first.second);
    write_misses(json, entry.second);
  });
  std::vector<unsigned> touched;
  for (unsigned array = 0; array < archive.arrays.size(); ++array)
    if (!caches.of_array(array).empty()) touched.push_back(array);
  objects(json, "arrays", touched, [&](unsigned index) {
    const ArrayInfo& array = archive.arrays[index];
    json.attribute("name", array.name);
    json.attribute("kind", llvm::StringRef(name_of(array.space)));
    write_place(json, array.file, array.line);
    write_misses(json, caches.of_array(index));
  });
}

void write_reuse(OStream& json, const Reuse& reuse) {
  json.attribute("line_size", reuse.line_bytes);
  json.attribute("accesses", reuse.accesses);
  json.attribute("first_touches", reuse.first_touches);
  objects(json, "curve", reuse.curve(), [&](const Reuse::Point& point) {
    json.attribute("lines", point.lines);
    json.attribute("reuses", point.reuses);
    json.attribute("misses", point.misses);
  });
}

void write_requests(OStream& json, const Requests& counts) {
  json.attribute("requests", counts.requests);
  json.attribute("sectors", counts.sectors);
  json.attribute("bytes", counts.bytes);
  json.attribute("sectors_per_request", counts.sectors_per_request());
  json.attribute("efficiency", counts.efficiency());
  json.attribute("shared_requests", counts.shared_requests);
  json.attribute("bank_conflicts", counts.bank_conflicts);
}

void write_warps(OStream& json, const Archive& archive, const Warps& warps) {
  json.attribute("size", warps.grouping.warp);
  write_requests(json, warps.total());
  json.attribute("private_accesses", warps.private_accesses);
  json.attribute("blocks", warps.blocks);
  json.attribute("block_bytes", warps.block_bytes);
  json.attribute("chiplets", warps.grouping.chiplets);
  json.attribute("chiplet_bytes", warps.chiplet_bytes);
  json.attribute("launch_bytes", warps.launch_bytes);
  json.attribute("multi_chiplet_bytes", warps.multi_chiplet_bytes);
  objects(json, "sites", warps.by_site, [&](const auto& entry) {
    write_site(json, archive.sites[entry.first]);
    write_requests(json, entry.second);
  });
}

void write_tiling(OStream& json, const Archive& archive, const KernelFindings& kernel) {
  const Tiler::Trial& trial = kernel.tiler->trials.front();
  json.attribute("tile", llvm::json::Array(trial.tile));
  json.attribute("loops", llvm::json::Array(kernel.tiler->survey.names));
  json.attribute("launches", kernel.tiler->survey.reordered);
  write_levels(json, "as_written", kernel.caches_as_written->counts);
  json.attribute("breaks_dependence", trial.breach.has_value());
  const auto write_use = [&](llvm::StringRef key, const Event& access, unsigned iteration) {
    json.attributeObject(key, [&] {
      write_site(json, archive.sites[access.what]);
      json.attribute("array", archive.arrays[access.array].name);
      json.attribute("iteration", iteration);
    });
  };
  if (trial.breach) {
    write_use("earlier", trial.breach->earlier, trial.breach->earlier_iteration);
    write_use("later", trial.breach->later, trial.breach->later_iteration);
  }
  objects(json, "search", kernel.candidates, [&](const Candidate& candidate) {
    json.attribute("tile", llvm::json::Array(candidate.tile));
    write_levels(json, "cache", candidate.counts);
    json.attribute("breaks_dependence", candidate.breaks_dependence);
  });
}

void write_kernel(OStream& json, const Study& study, const Definition& definition,
                  const KernelFindings& kernel) {
  json.attribute("name", definition.name);
  write_place(json, definition.file, definition.line);
  const Sums& sums = kernel.sums;
  for (const auto& [key, value] : {std::pair{"reps", sums.reps},
                                   {"launches", sums.launches},
                                   {"iterations", sums.iterations},
                                   {"loads", sums.loads},
                                   {"stores", sums.stores},
                                   {"atomics", sums.atomics},
                                   {"bytes_loaded", sums.bytes_loaded},
                                   {"bytes_stored", sums.bytes_stored}})
    json.attribute(key, value);
  write_levels(json, "cache", kernel.caches ? kernel.caches->counts : std::vector<LevelCounts>(),
               study.pool.levels);
  if (kernel.caches) write_items(json, study.archive, *kernel.caches);
  if (kernel.reuse) json.attributeObject("reuse", [&] { write_reuse(json, *kernel.reuse); });
  if (kernel.warps) json.attributeObject("warp", [&] { write_warps(json, study.archive, *kernel.warps); });
  if (kernel.tiler) json.attributeObject("tiling", [&] { write_tiling(json, study.archive, kernel); });
}

}  // namespace

void write_json(const Study& study, std::ostream& out) {
  llvm::raw_os_ostream stream(out);
  OStream json(stream, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("complete", study.archive.complete);
    json.attribute("warnings", llvm::json::Array(study.warnings));
    objects(json, "kernels", study.kernels, [&](const auto& entry) {
      write_kernel(json, study, study.archive.kernels[entry.first], entry.second);
    });
  });
  stream << '\n';
}

}  // namespace opcount::trace
