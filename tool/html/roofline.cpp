#include "html/roofline.h"

#include <algorithm>
#include <cmath>

#include "html/markup.h"
#include "llvm/Support/FormatVariadic.h"

namespace opcount {
namespace {

using llvm::formatv;

constexpr double left = 64, right = 700, top = 16, bottom = 330;

/// Logarithmic, over whole powers of ten.
class Axis {
 public:
  Axis(const std::vector<double>& values, double start, double end)
      : first(static_cast<int>(std::floor(std::log10(std::ranges::min(values) / 1.5)))),
        last(static_cast<int>(std::ceil(std::log10(std::ranges::max(values) * 1.5)))),
        start_(start),
        end_(end) {}

  double operator()(double value) const {
    return start_ + (end_ - start_) * (std::log10(value) - first) / (last - first);
  }

  const int first, last;

 private:
  double start_, end_;
};

struct Point {
  const KernelCounts* kernel;
  double intensity, roof, speed;  ///< The speed is zero if the run has no time.
};

std::string line(double x1, double y1, double x2, double y2, const char* style) {
  return formatv(R"(<path class="{0}" d="M{1:f1} {2:f1}L{3:f1} {4:f1}"/>)", style, x1, y1, x2, y2);
}

std::string label(double x, double y, const std::string& text, const char* style, double degrees = 0) {
  return formatv(R"svg(<text class="{0}" transform="translate({1:f1} {2:f1}) rotate({3:f1})">{4}</text>)svg",
                 style, x, y, degrees, html_text(text));
}

std::string grid(const Axis& x, const Axis& y) {
  std::string svg;
  for (int power = x.first; power <= x.last; ++power) {
    const double value = std::pow(10, power);
    svg += line(x(value), top, x(value), bottom, "grid") +
           label(x(value), bottom + 18, rounded(value), "tick middle");
  }
  for (int power = y.first; power <= y.last; ++power) {
    const double value = std::pow(10, power);
    svg += line(left, y(value), right, y(value), "grid") +
           label(left - 8, y(value) + 4, rounded(value), "tick end");
  }
  return svg + label((left + right) / 2, bottom + 40, "flops per byte", "tick middle") +
         label(14, (top + bottom) / 2, "GFLOP/s", "tick middle", -90);
}

std::string roof(const Axis& x, const Axis& y, const Ceilings& ceilings) {
  const double ridge = ceilings.gflops / ceilings.gigabytes;
  const double start = std::max(std::pow(10, x.first), std::pow(10, y.first) / ceilings.gigabytes);
  const double x0 = x(start), y0 = y(start * ceilings.gigabytes), x1 = x(ridge), y1 = y(ceilings.gflops);
  return line(x0, y0, x1, y1, "roof") + line(x1, y1, right, y1, "roof") +
         label(x0 + 14, y0 - 10 + 14 * (y1 - y0) / (x1 - x0), rounded(ceilings.gigabytes) + " GB/s", "",
               std::atan2(y1 - y0, x1 - x0) * 180 / M_PI) +
         label(right - 6, y1 - 8, rounded(ceilings.gflops) + " GFLOP/s", "end");
}

std::string marks(const Axis& x, const Axis& y, const std::vector<Point>& points) {
  constexpr std::size_t longest_name = 28;
  constexpr double letter_width = 7, letter_height = 14;
  struct Box {
    double from, to, y;
  };
  std::vector<Box> taken;
  std::string svg;
  for (const auto& [kernel, intensity, limit, speed] : points) {
    const double across = x(intensity), down = y(speed != 0 ? speed : limit);
    const auto dot = [&](double at, const char* style) {
      return formatv(R"(<circle class="{0}" cx="{1:f1}" cy="{2:f1}" r="5"/>)", style, across, at).str();
    };
    const std::string facts = kernel->name + ": " + rounded(intensity) + " flops per byte, at most " +
                              rounded(limit) + " GFLOP/s" +
                              (speed != 0 ? "; " + rounded(speed) + " GFLOP/s instrumented" : "");
    std::string html = element("title", html_text(facts)) + line(across, down, across, y(limit), "stem") +
                       dot(y(limit), "limit") + (speed != 0 ? dot(down, "speed") : "");
    // A name that would cover another is shown only when its point is pointed at, or has the focus.
    const std::string name = kernel->name.size() > longest_name
                                 ? "..." + kernel->name.substr(kernel->name.size() - longest_name)
                                 : kernel->name;
    const double width = letter_width * static_cast<double>(name.size());
    const double from = across + 9 + width > right ? across - 9 - width : across + 9;
    const auto is_free = [&](double at) {
      return std::ranges::none_of(taken, [&](const Box& box) {
        return from < box.to && box.from < from + width && std::abs(box.y - at) < letter_height;
      });
    };
    const double at = down + 4 + (is_free(down + 4) ? 0 : letter_height);
    html += label(from, at, name, is_free(at) ? "name" : "name crowded");
    if (is_free(at)) taken.push_back({from, from + width, at});
    svg +=
        element("g", html, {{"class", "point"}, {"tabindex", "0"}, {"role", "img"}, {"aria-label", facts}});
  }
  return svg;
}

}  // namespace

WideCount traffic_of(const KernelCounts& kernel) {
  for (const Footprint& bytes : {kernel.by_launch, kernel.by_rep})
    if (bytes.moved() != 0) return bytes.moved();
  return kernel.bytes_accessed();
}

bool has_intensity(const KernelCounts& kernel) { return kernel.flops != 0 && traffic_of(kernel) != 0; }

std::string roofline(const Profile& profile, const Ceilings& ceilings) {
  std::vector<Point> points;
  std::vector<double> across{ceilings.gflops / ceilings.gigabytes}, up{ceilings.gflops};
  for (const KernelCounts& kernel : profile.kernels) {
    if (!has_intensity(kernel)) continue;
    const auto flops = static_cast<double>(kernel.flops);
    const double intensity = flops / static_cast<double>(traffic_of(kernel));
    const Point& point = points.emplace_back(
        Point{&kernel, intensity, std::min(ceilings.gflops, intensity * ceilings.gigabytes),
              kernel.nanoseconds == 0 ? 0 : flops / static_cast<double>(kernel.nanoseconds)});
    across.push_back(intensity);
    up.insert(up.end(), {point.roof, point.speed != 0 ? point.speed : point.roof});
  }
  const Axis x(across, left, right), y(up, bottom, top);
  return element(
      "svg", grid(x, y) + roof(x, y, ceilings) + marks(x, y, points),
      {{"class", "roofline"}, {"viewBox", "0 0 720 380"}, {"role", "group"}, {"aria-label", "Roofline"}});
}

}  // namespace opcount
