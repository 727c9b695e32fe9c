// Blurring an image: bytes, which may alias anything, under 32-bit unsigned indices, which may wrap.
#include <cmath>

#include "driver.h"

// opcount: kernel blur
[[gnu::noinline]] void blur(unsigned char* out, const unsigned char* in, unsigned width) {
  for (unsigned y = 1; y < width - 1; ++y) {
    for (unsigned x = 1; x < width - 1; ++x) {
      const unsigned at = y * width + x;
      out[at] = (4 * in[at] + in[at - 1] + in[at + 1] + in[at - width] + in[at + width]) / 8;
    }
  }
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 250});
  const unsigned width = std::lround(std::sqrt(size.elements));
  std::vector<unsigned char> in;
  for (const float value : noise<float>(long{width} * width))
    in.push_back(static_cast<unsigned char>(255 * value));
  std::vector<unsigned char> out = in;
  for (long rep = 0; rep < size.reps; ++rep) {
    blur(out.data(), in.data(), width);
    in.swap(out);
  }
  print_result(size, in);
}
