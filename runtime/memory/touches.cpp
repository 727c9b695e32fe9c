#include "memory/touches.h"

#include <algorithm>

namespace opcount::runtime {
namespace {

constexpr std::size_t searched_pieces = 12, most_pieces = 16384;
/// Once there are too many pieces, only longer ones than this are still listed.
constexpr Address longest_in_bitmaps = 4096;

}  // namespace

void Touches::add(const Piece& piece) {
  if (has_overflowed_ && piece.span().end - piece.first < longest_in_bitmaps) return add_to_bitmaps(piece);
  if (pieces_.size() < searched_pieces) {
    pieces_.reserve(searched_pieces);
    if (std::ranges::find(pieces_, piece) == pieces_.end()) pieces_.push_back(piece);
    return;
  }
  if (2 * pieces_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(64, 2 * slots_.size()), 0);
    for (std::size_t at = 0; at < pieces_.size(); ++at) slot_of(pieces_[at]) = at + 1;
  }
  std::uint16_t& slot = slot_of(piece);
  if (slot != 0) return;
  pieces_.push_back(piece);
  slot = pieces_.size();
  if (pieces_.size() < most_pieces) return;
  for (const Piece& each : pieces_) add_to_bitmaps(each);
  pieces_.clear();
  slots_.clear();
  has_overflowed_ = true;
}

void Touches::add_to_bitmaps(const Piece& piece) {
  scattered(piece.line).add_strided(piece.first, piece.stride, piece.count, piece.length, piece.mode);
}

std::uint16_t& Touches::slot_of(const Piece& piece) {
  const std::size_t mask = slots_.size() - 1;
  const std::uint64_t key = piece.first + 31 * (piece.length + 31 * (piece.count + 31 * piece.line));
  std::size_t slot = (key * 0x9E3779B97F4A7C15ULL >> 40) & mask;
  while (slots_[slot] != 0 && pieces_[slots_[slot] - 1] != piece) slot = (slot + 1) & mask;
  return slots_[slot];
}

void Touches::swap(Touches& other) noexcept {
  pieces_.swap(other.pieces_);
  slots_.swap(other.slots_);
  std::swap(has_overflowed_, other.has_overflowed_);
  if (!latest_ && !other.latest_) return;
  bitmaps_.swap(other.bitmaps_);
  std::swap(latest_, other.latest_);
  std::swap(latest_line_, other.latest_line_);
}

void Touches::clear() {
  pieces_.clear();
  slots_.clear();
  has_overflowed_ = false;
  if (latest_) bitmaps_.clear();
  latest_ = nullptr;
}

}  // namespace opcount::runtime
