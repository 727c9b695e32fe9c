// The text of a program under construction, and the line that it has reached.
#pragma once
#include <string>
#include <utility>

namespace opcount::test {

class Source {
 public:
  void write(const std::string& text) { text_ += text; }

  void new_line() {
    if (is_flat) return write(" ");
    text_ += "\n" + std::string(2 * static_cast<std::size_t>(indent), ' ');
    ++line_;
  }

  void write_line(const std::string& text) {
    write(text);
    new_line();
  }

  /// Notes that a statement starts here. Returns the line if it is the first to do so, or else 0.
  int start_statement() { return std::exchange(last_started_, line_) == line_ ? 0 : line_; }

  int line() const { return line_; }
  const std::string& text() const { return text_; }

  int indent = 0;
  bool is_flat = false;  ///< In a macro's body, everything stays on one line.

 private:
  std::string text_;
  int line_ = 1;
  int last_started_ = 0;
};

}  // namespace opcount::test
