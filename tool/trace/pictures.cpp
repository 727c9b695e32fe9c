#include "trace/pictures.h"

#include <algorithm>
#include <array>

#include "html/markup.h"
#include "llvm/Support/FormatVariadic.h"
#include "render/numbers.h"
#include "trace/replay.h"
#include "trace/reuse.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;
using llvm::formatv;

constexpr unsigned most_columns = 256, most_rows = 96, most_arrays = 12;
constexpr std::uint64_t line_bytes = 64, most_curve_accesses = 1 << 24;

/// An array during one launch. A cell holds the kinds of access that fell in it, as Load | Store.
class Raster {
 public:
  Raster(std::uint64_t array_bytes, unsigned loop, std::uint64_t access_bytes)
      : loop(loop),
        row_bytes_(llvm::alignTo(llvm::divideCeil(array_bytes, most_rows), access_bytes)),
        rows_(llvm::divideCeil(array_bytes, row_bytes_)) {}

  void mark(std::uint64_t iteration, const Event& access) {
    ++accesses;
    reach(iteration);
    const std::uint64_t offset = access.value - access.base;
    const std::uint64_t last = std::min(rows_ - 1, (offset + access.size - 1) / row_bytes_);
    for (std::uint64_t row = offset / row_bytes_; row <= last; ++row)
      cells_[iteration >> folds_][row] |= static_cast<unsigned>(std::min(access.kind, Kind::Update));
  }

  /// The launch's length is not known ahead, so columns merge in pairs whenever they run out.
  void reach(std::uint64_t iteration) {
    iterations = iteration + 1;
    for (; iteration >> folds_ >= most_columns; ++folds_) {
      for (unsigned column = 1; column < most_columns; ++column)
        for (unsigned row = 0; row < most_rows; ++row)
          cells_[column / 2][row] |= std::exchange(cells_[column][row], 0);
    }
  }

  std::string svg() const {
    constexpr std::array colours = {"", "--s1", "--s2", "--s4"};
    const std::uint64_t columns = ((iterations - 1) >> folds_) + 1;
    std::string text = formatv(R"(<svg x="44" y="8" width="246" height="130" viewBox="0 0 {0} {1}" )"
                               R"(preserveAspectRatio="none" shape-rendering="crispEdges">)",
                               columns, rows_);
    for (unsigned kind = 1; kind < colours.size(); ++kind) {
      std::string path;
      for (unsigned column = 0; column < columns; ++column) {
        for (unsigned row = 0; row < rows_; ++row) {
          if (cells_[column][row] != kind) continue;
          const unsigned first = row;
          while (row + 1 < rows_ && cells_[column][row + 1] == kind) ++row;
          path += formatv("M{0}.5 {1}V{2}", column, rows_ - first, rows_ - row - 1);
        }
      }
      if (!path.empty())
        text += formatv(R"svg(<path style="stroke:var({0})" d="{1}"/>)svg", colours[kind], path);
    }
    return text + "</svg>";
  }

  const unsigned loop;
  std::uint64_t accesses = 0, iterations = 1;
  bool is_done = false;

 private:
  const std::uint64_t row_bytes_, rows_;
  unsigned folds_ = 0;
  std::vector<std::array<std::uint8_t, most_rows>> cells_{most_columns};
};

/// Follows the first rep in which a thread accesses anything.
class KernelPictures {
 public:
  void take(Events events, const Archive& archive) {
    if (is_done_) return;
    is_cut |= reuse.accesses >= most_curve_accesses;
    if (!is_cut) reuse.take(events);
    for (const Event& event : events) {
      if (event.starts_iteration()) ++iterations_;
      if (event.is_own(Kind::BeginLaunch)) launch_ = event.what, iterations_ = 0;
      if (event.is_own(Kind::EndLaunch)) end_launch();
      if (event.is_own(Kind::EndRep)) is_done_ = reuse.accesses != 0;
      if (!event.is_access() || !launch_ || archive.arrays[event.array].size == 0) continue;
      Raster& raster = rasters
                           .try_emplace(event.array, archive.arrays[event.array].size, *launch_,
                                        std::min(event.size, line_bytes))
                           .first->second;
      if (!raster.is_done) raster.mark(latest_iteration(), event);
    }
  }

  Reuse reuse{line_bytes};
  bool is_cut = false;
  std::map<unsigned, Raster> rasters;

 private:
  std::uint64_t latest_iteration() const { return std::max<std::uint64_t>(iterations_, 1) - 1; }

  void end_launch() {
    for (auto& [array, raster] : rasters)
      if (!std::exchange(raster.is_done, true)) raster.reach(latest_iteration());
    launch_.reset();
  }

  std::optional<unsigned> launch_;
  std::uint64_t iterations_ = 0;
  bool is_done_ = false;
};

struct Axis {
  std::string first, last, title;
};

/// `plot` fills the frame, which is 246 by 130 at (44, 8).
std::string figure(const std::string& caption, const std::string& plot, const Axis& x, const Axis& y) {
  return formatv(
      R"svg(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 300 160" role="img" aria-label="{0}" )svg"
      R"svg(font-size="9" style="fill:var(--muted);width:100%">{1})svg"
      R"svg(<rect x="44" y="8" width="246" height="130" style="fill:none;stroke:var(--rule)"/>)svg"
      R"svg(<text x="44" y="152">{2}</text><text x="167" y="152" text-anchor="middle">{4}</text>)svg"
      R"svg(<g text-anchor="end"><text x="290" y="152">{3}</text><text x="40" y="138">{5}</text>)svg"
      R"svg(<text x="40" y="16">{6}</text><text x="40" y="76">{7}</text></g></svg></figure>)svg",
      html_text(caption), plot, x.first, x.last, x.title, y.first, y.last, y.title);
}

std::string curve_figure(const KernelPictures& kernel) {
  const Reuse& reuse = kernel.reuse;
  std::vector<Reuse::Point> curve = reuse.curve();
  curve.push_back({2 * curve.back().lines, 0, curve.back().misses});
  std::string points, dots;
  for (std::size_t at = 0; at < curve.size(); ++at) {
    const double ratio = static_cast<double>(curve[at].misses) / reuse.accesses;
    const double x = 44 + 246.0 * at / (curve.size() - 1), y = 138 - 130 * ratio;
    points += formatv("{0:F1},{1:F1} ", x, y);
    dots += formatv(R"(<circle cx="{0:F1}" cy="{1:F1}" r="2.5"><title>{2}: {3:P2}</title></circle>)", x, y,
                    size_as_text(curve[at].lines * line_bytes), ratio);
  }
  return figure(
      "Miss ratio of a fully associative cache with 64-byte lines" +
          (kernel.is_cut ? ", for the first " + grouped(reuse.accesses) + " accesses" : ""),
      formatv(R"svg(<polyline style="fill:none;stroke:var(--s3)" points="{0}"/>)svg"
              R"svg(<g style="fill:var(--s3)">{1}</g>)svg",
              points, dots),
      {size_as_text(line_bytes), size_as_text(curve.back().lines * line_bytes), "cache size, doubling"},
      {"0%", "100%", "misses"});
}

std::string rounded_size(std::uint64_t bytes) {
  const unsigned power = std::min(llvm::Log2_64(bytes) / 10, 4U);
  return formatv("{0:F1}{1}", static_cast<double>(bytes) / (std::uint64_t{1} << 10 * power), "BKMGT"[power]);
}

std::string kernel_html(const KernelPictures& kernel, const Archive& archive) {
  std::multimap<std::uint64_t, unsigned, std::greater<>> by_accesses;
  for (const auto& [array, raster] : kernel.rasters) by_accesses.emplace(raster.accesses, array);
  std::string text = R"(<div class="cards">)" + curve_figure(kernel);
  unsigned shown = 0;
  for (const auto& [accesses, index] : by_accesses) {
    if (shown++ == most_arrays)
      return text + "</div><p>" + grouped(by_accesses.size() - most_arrays) +
             " less used arrays are not shown.</p>";
    const ArrayInfo& array = archive.arrays[index];
    const Raster& raster = kernel.rasters.at(index);
    text += figure(array.name + " in the launch at " + short_place(archive.loops[raster.loop]), raster.svg(),
                   {"0", grouped(raster.iterations), "iteration"}, {"0", rounded_size(array.size), "offset"});
  }
  return text + "</div>";
}

}  // namespace

std::string pictures_html(const std::filesystem::path& trace) {
  Archive archive(trace);
  std::map<unsigned, KernelPictures> kernels;
  replay(archive, {}, [&](const Batch& batch) { kernels[batch.kernel].take(batch.events, archive); });
  std::string text =
      "<p>From " + html_text(trace.filename().string()) +
      ": each kernel's first recorded rep, on one thread. An array is shown for the first launch that "
      "touches it: "
      R"html(<b style="color:var(--s1)">read</b>, <b style="color:var(--s2)">written</b> or )html"
      R"html(<b style="color:var(--s4)">both</b>.</p>)html";
  for (const std::string& warning : archive.warnings) text += "<p>Warning: " + html_text(warning) + ".</p>";
  for (const auto& [index, kernel] : kernels)
    if (kernel.reuse.accesses != 0)
      text += "<h3>" + html_text(archive.kernels[index].name) + "</h3>" + kernel_html(kernel, archive);
  return text;
}

}  // namespace opcount::trace
