#include "memory/measure.h"

#include <algorithm>
#include <utility>

namespace opcount::runtime {
namespace {

constexpr std::size_t kept_results = 4;
/// Up to this many rows, sorting them is quicker than setting bits.
constexpr std::uint64_t sorted_rows = 2048;

/// What to tell apart; null where only the whole is wanted.
struct Owners {
  const Blocks& blocks;
  Blocks locals;
  Breakdown parts;
};

struct Row {
  Range range;
  LineId line;
  AccessMode mode;
};

struct Field {
  unsigned modes;
  std::uint64_t FootprintSize::* bytes;
};
constexpr Field fields[] = {{1, &FootprintSize::read},
                            {2, &FootprintSize::written},
                            {4, &FootprintSize::atomic},
                            {7, &FootprintSize::touched}};

/// Calls `visit(range, bytes)` for the disjoint ranges that make up each field of the size of sorted `rows`.
template <class Visit>
void for_each_union(std::span<const Row> rows, Visit visit) {
  for (const Field& field : fields) {
    Address reached = 0;
    for (const Row& row : rows) {
      if ((static_cast<unsigned>(row.mode) & field.modes) == 0 || row.range.end <= reached) continue;
      visit(Range{std::max(row.range.begin, reached), row.range.end}, field.bytes);
      reached = row.range.end;
    }
  }
}

FootprintSize measure_rows(const std::vector<Piece>& pieces, Owners* owners) {
  std::vector<Row> rows;
  for (const Piece& piece : pieces)
    for (std::uint64_t index = 0; index < piece.count; ++index)
      rows.push_back({piece.row(index), piece.line, piece.mode});
  std::ranges::sort(rows, {}, [](const Row& row) { return row.range.begin; });
  FootprintSize size;
  for_each_union(rows, [&](Range range, auto bytes) {
    Address unowned = range.end - range.begin;
    size.*bytes += unowned;
    if (!owners) return;
    for (const Blocks* blocks : {&std::as_const(owners->locals), &owners->blocks}) {
      if (unowned == 0) break;
      blocks->for_each_in(range, [&](const Block& block) {
        const Address owned = std::min(range.end, block.range.end) - std::max(range.begin, block.range.begin);
        owners->parts.arrays[block.owner].*bytes += owned;
        unowned -= owned;
      });
    }
    if (unowned != 0) owners->parts.arrays[Owner{}].*bytes += unowned;
  });
  if (!owners) return size;

  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.line, row.range.begin); });
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::ranges::upper_bound(first, rows.end(), first->line, {}, &Row::line);
    FootprintSize& line = owners->parts.lines[first->line];
    for_each_union({first, last}, [&](Range range, auto bytes) { line.*bytes += range.end - range.begin; });
    first = last;
  }
  return size;
}

FootprintSize measure_bits(const Touches& touches, Owners* owners) {
  std::map<LineId, std::vector<Piece>> lines;
  for (const Piece& piece : touches.pieces()) lines[piece.line].push_back(piece);
  for (const auto& [line, bitmaps] : touches.bitmaps()) lines[line];

  Footprint whole, part;
  for (const auto& [line, pieces] : lines) {
    if (pieces.empty()) {
      const Footprint& bitmaps = touches.bitmaps().at(line);
      if (owners) owners->parts.lines[line] = bitmaps.size();
      whole.add(bitmaps);
      continue;
    }
    Footprint& target = owners && lines.size() > 1 ? part : whole;
    for (const Piece& piece : pieces)
      target.add_strided(piece.first, piece.stride, piece.count, piece.length, piece.mode);
    if (const auto found = touches.bitmaps().find(line); found != touches.bitmaps().end())
      target.add(found->second);
    if (owners) owners->parts.lines[line] = target.size();
    whole.add(part);
    part.clear();
  }
  if (!owners) return whole.size();

  FootprintSize sum;
  SizeByOwner& arrays = owners->parts.arrays;
  for (const Page& page : whole.pages()) {
    FootprintSize size = page.size();
    sum += size;
    size -= owners->locals.attribute(page, arrays);
    if (size.touched != 0) size -= owners->blocks.attribute(page, arrays);
    if (size.touched != 0) arrays[Owner{}] += size;
  }
  return sum;
}

std::uint64_t rows_of(const Touches& touches) {
  std::uint64_t rows = 0;
  for (const Piece& piece : touches.pieces()) rows += piece.count;
  return rows;
}

/// Bitmaps are compared about as fast as they are measured, so they are kept only beside many more rows.
bool is_worth_keeping(const Touches& touches) {
  constexpr std::size_t rows_for_a_page = 16, most_pages = 1024;
  std::size_t pages = 0;
  for (const auto& [line, bitmaps] : touches.bitmaps()) pages += bitmaps.pages().size();
  return pages == 0 || (pages <= most_pages && pages * rows_for_a_page < rows_of(touches));
}

FootprintSize measure(const Touches& touches, Owners* owners) {
  return touches.bitmaps().empty() && rows_of(touches) <= sorted_rows ? measure_rows(touches.pieces(), owners)
                                                                      : measure_bits(touches, owners);
}

/// The blocks within the bounds of the pieces, each once.
std::vector<Block> owners_of(const std::vector<Piece>& pieces, const Blocks& blocks) {
  std::vector<Range> spans;
  spans.reserve(pieces.size());
  for (const Piece& piece : pieces) spans.push_back(piece.span());
  std::ranges::sort(spans, {}, &Range::begin);
  std::vector<Block> owners;
  for (Range span : spans) {
    if (!owners.empty()) span.begin = std::max(span.begin, owners.back().range.end);
    if (span.begin < span.end) blocks.for_each_in(span, [&](const Block& block) { owners.push_back(block); });
  }
  return owners;
}

}  // namespace

Measurer::Result* Measurer::known(const Touches& touches) {
  const auto found = std::ranges::find_if(results_, [&](const Result& result) {
    return result.pieces == touches.pieces() && result.bitmaps == touches.bitmaps();
  });
  return found == results_.end() ? nullptr : &*found;
}

/// A result that is not worth keeping is stored without its touches, and so is never found.
Measurer::Result& Measurer::replace(Result* outdated, const Touches& touches) {
  if (!outdated && results_.size() < kept_results) results_.emplace_front();
  if (!outdated) results_.splice(results_.end(), results_, results_.begin());
  Result& result = outdated ? *outdated : results_.back();
  result.pieces.clear();
  result.bitmaps.clear();
  result.parts.shares.clear();
  if (!is_worth_keeping(touches)) return result;
  result.pieces = touches.pieces();
  for (const auto& [line, bitmaps] : touches.bitmaps()) result.bitmaps[line].add(bitmaps);
  return result;
}

FootprintSize Measurer::size_of(const Touches& touches) {
  if (touches.empty()) return {};
  if (const Result* result = known(touches)) return result->parts.whole;
  return replace(nullptr, touches).parts.whole = measure(touches, nullptr);
}

const Parts& Measurer::break_down(const Touches& touches, const std::vector<Block>& locals,
                                  const Blocks& blocks, Breakdown& sums) {
  static const Parts& nothing = *new Parts;
  if (touches.empty()) return nothing;
  Result* result = known(touches);
  const bool is_current = result && result->locals == locals &&
                          (result->version_of_blocks == blocks.version() ||
                           (result->bitmaps.empty() && result->owners == owners_of(result->pieces, blocks)));
  if (!is_current) {
    result = &replace(result, touches);
    Owners owners{blocks, {}, {}};
    for (const Block& array : locals) owners.locals.add(array);
    result->parts.whole = measure(touches, &owners);
    result->locals = locals;
    result->owners = owners_of(result->pieces, blocks);
    for (const auto& [line, size] : owners.parts.lines)
      result->parts.shares.emplace_back(&sums.lines[line], size);
    for (const auto& [owner, size] : owners.parts.arrays)
      result->parts.shares.emplace_back(&sums.arrays[owner], size);
  }
  result->version_of_blocks = blocks.version();
  return result->parts;
}

}  // namespace opcount::runtime
