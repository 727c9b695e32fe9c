#include "memory/site.h"

#include <algorithm>
#include <utility>

namespace opcount::runtime {
namespace {

[[gnu::no_sanitize_thread]] __opcount_spot end_of(const __opcount_cursor& cursor) { return cursor.__end; }

__opcount_spot spot_at(Address address) {
  return reinterpret_cast<__opcount_spot>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

const __opcount_window* Site::turn(__opcount_spot end, Range access) {
  const Range run{std::exchange(run_begin_, access.begin), reinterpret_cast<Address>(end)};
  window_.is_in_use = true;
  const bool is_long = run.end - run.begin > Window::longest_run;
  if (run.begin != 0 && run.begin < run.end && (is_long || !window_.take(run, touches_, rows_))) add_run(run);
  end_in_memory_ = cursor_.__end;
  window_.shared.__next = spot_at(access.end);
  return &window_.shared;
}

void Site::add(Range access) {
  if (cursor_.__end != spot_at(access.begin)) turn(cursor_.__end, access);
  cursor_.__end = spot_at(access.end);
}

void Site::add_run(Range run) {
  const Address length = run.end - run.begin;
  if (length == rows_.length && run.begin == rows_.row(rows_.count).begin && rows_.count > 1) {
    ++rows_.count;
  } else if (const Range own = rows_.span();
             rows_.count == 1 && run.begin <= own.end && own.begin <= run.end) {
    rows_.first = std::min(own.begin, run.begin);
    rows_.length = std::max(own.end, run.end) - rows_.first;
  } else if (length == rows_.length && rows_.count == 1 && run.begin > rows_.first) {
    rows_.stride = run.begin - rows_.first;
    rows_.count = 2;
  } else if (run.end != own.end || length > rows_.length) {
    start_rows(run.begin, length, 0, 1);
  }
}

void Site::add_strided(Address first, std::ptrdiff_t stride, std::uint64_t count, Address size) {
  window_.is_in_use = true;
  const Address step = std::abs(stride);
  if (stride < 0) first -= step * (count - 1);
  if (step <= size) return add_run({first, first + step * (count - 1) + size});
  // A matrix that is read down its columns widens the same rows.
  if (step == rows_.stride && count == rows_.count && first - rows_.first <= rows_.length)
    rows_.length = std::max(rows_.length, first - rows_.first + size);
  else
    start_rows(first, size, step, count);
}

void Site::start_rows(Address first, Address length, Address stride, std::uint64_t count) {
  if (rows_.length >= rows_.stride)
    rows_ = {rows_.first, rows_.span().end - rows_.first, 0, 1, rows_.line, rows_.mode};
  if (rows_.length != 0) touches_.add(rows_);
  rows_ = {first, length, stride, count, rows_.line, rows_.mode};
}

void Site::add_open_run(bool was_interrupted) {
  const __opcount_spot end = end_of(cursor_);
  const bool is_stale = was_interrupted && end == end_in_memory_;
  if (run_begin_ != 0 && run_begin_ < reinterpret_cast<Address>(end) && !is_stale)
    add_run({run_begin_, reinterpret_cast<Address>(end)});
  start_rows(0, 0, 0, 1);
}

void Site::close(bool was_interrupted) {
  add_open_run(was_interrupted);
  window_.drain(touches_, rows_);
  run_begin_ = 0;
  cursor_ = {};
}

void Site::copy_out() {
  add_open_run(/*was_interrupted=*/true);
  window_.copy_to(touches_, rows_);
}

}  // namespace opcount::runtime
