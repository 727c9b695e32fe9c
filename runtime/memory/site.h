// An access site, as one thread uses it. The runs that its probe extends become rows of one piece for as long
// as they are regular.
#pragma once
#include "memory/window.h"

namespace opcount::runtime {

class Site {
 public:
  Site(__opcount_cursor& cursor, LineId line, AccessMode mode, Touches& touches, Window::Siblings& windows)
      : cursor_(cursor), touches_(touches), rows_{.line = line, .mode = mode}, window_(windows) {
    window_.shared.__site = this;
  }

  /// The run that ends at `end` is over, and `access` begins the next.
  const __opcount_window* turn(__opcount_spot end, Range access);
  void allow_packing() { window_.may_be_packed = true; }
  /// Does all that a probe does.
  void add(Range access);
  void add_strided(Address first, std::ptrdiff_t stride, std::uint64_t count, Address size);

  /// For bytes that follow no pattern: the bitmaps of its line.
  Footprint& scattered() {
    window_.is_in_use = true;
    return touches_.scattered(rows_.line);
  }
  AccessMode mode() const { return rows_.mode; }

  /// Adds all that it holds to the thread's touches. `was_interrupted`: a probe may have part of the cursor
  /// in a register.
  void close(bool was_interrupted);
  /// As `close`, for a thread that runs on.
  void copy_out();

  /// It holds bytes, or its cursor is set.
  bool is_open() const { return window_.is_in_use; }

 private:
  void add_run(Range run);
  void add_open_run(bool was_interrupted);
  void start_rows(Address first, Address length, Address stride, std::uint64_t count);

  __opcount_cursor& cursor_;
  Touches& touches_;
  Address run_begin_ = 0;
  __opcount_spot end_in_memory_ = nullptr;  ///< At the last turn.
  Piece rows_;                              ///< None while its length is 0.
  Window window_;
};

}  // namespace opcount::runtime
