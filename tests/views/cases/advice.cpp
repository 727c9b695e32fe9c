// Each line that ends in "advice:" must get those kinds of advice, and no other line any.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int n = 100;

#define CLAMP(i) if (p[i] < 0.5) p[i] = 0.5

// opcount: kernel pressure
void pressure(double* p, const double* bulk, const double* energy, const double* volume) {
  for (int i = 0; i < n; ++i) {
    p[i] = bulk[i] * energy[i];
    if (std::fabs(p[i]) < 0.1)  // advice: repeated_load
      p[i] = 0.0;  // advice: repeated_store
    if (volume[i] >= 2.0) p[i] = 0.0;  // advice: repeated_store
    CLAMP(i);  // advice: repeated_load repeated_store
  }
}

// opcount: kernel volume
void volume(double* v, const double* x, const double* y) {
  for (int i = 0; i + 2 < n; ++i) {
    const double x0 = x[i], x1 = x[i + 1], x2 = x[i + 2], y0 = y[i], y1 = y[i + 1], y2 = y[i + 2];
    const double x10 = x1 - x0, x20 = x2 - x0;
    const double y10 = y1 - y0;
    const double y20 = y2 - y0;  // advice: unused_value
    v[i] = x10 * y10 - x20 * y10;
  }
}

// opcount: kernel overwritten
void overwritten(double* v, const double* x) {
  for (int i = 0; i + 1 < n; ++i) {
    const double a = x[i], b = x[i + 1];
    double sum = a + b;
    v[i] = sum;
    sum = a * b;  // advice: unused_value
    sum = a - b;
    v[i + n / 2 > n ? 0 : i + 1] = sum;
  }
}

// opcount: kernel invariant
void invariant(std::vector<double>& y, const std::vector<double>& a, const double* x, double top, double bottom) {
  for (int i = 0; i < 10; ++i) {
    for (int j = 0; j < 10; ++j)
      y[i] += a[i * 10 + j];  // advice: invariant_load invariant_store
  }
  for (int i = 0; i < n; ++i) y[i] = x[3] * a[i];  // advice: invariant_load
  for (int i = 0; i < n; ++i) y[i] = a[i] * (top / bottom);  // advice: invariant_division
}

// opcount: kernel single
void single(float* y, const float* x) {
  for (int i = 0; i < n; ++i) y[i] = 0.5 * x[i];  // advice: fp64_in_fp32
  for (int i = 0; i < n; ++i) y[i] = 0.5f * x[i];
}

struct Edge { double x, y, z; };

// opcount: kernel parts
void parts(double* v, const double* x, double& total) {
  for (int i = 0; i + 3 < n; ++i) {
    const Edge edge = {x[i + 1] - 1, x[i + 2] - 2,
                       x[i + 3] - 3};  // advice: unused_value
    const double pair[2] = {edge.x * 2, edge.y * 2};
    double& out = v[i];
    out = pair[0] + pair[i % 2];
    total += out;  // advice: repeated_load invariant_load invariant_store
  }
}

static void bump(double* at) { *at += 1; }

// opcount: kernel clean
double clean(double* a, double* b, const int* index, volatile double* port) {
  double sum = 0, previous = 0;
  for (int i = 0; i + 1 < n; ++i) {
    sum += a[i] * previous;
    previous = b[i] + 1;
  }
  for (int i = 0; i < n; ++i) {
    sum += a[i];
    a[index[i]] = 2;
    sum += a[i];
    bump(a + i);
    sum += a[i] + port[0] + port[0];
  }
  for (int i = 0; i + 1 < n;) {
    sum += b[i];
    ++i;
    if (sum > 3) sum -= b[i]; else sum += b[i] / sum;
  }
  for (int i = 0; i < n; ++i) {
    if (i % 2) b[i] = 1; else b[i] = 2;
  }
  for (int i = 1; i < n; ++i) a[i] = a[i - 1] / 3;
  return sum;
}

// opcount: kernel idle
void idle(double* a) { a[0] = a[1] + a[1]; }

int main(int argc, char**) {
  std::vector<double> a(n, 0.25), b(n, 0.125), c(n, 3.0), out(n);
  std::vector<float> f(n, 1), g(n);
  std::vector<int> index(n);
  pressure(out.data(), a.data(), b.data(), c.data());
  volume(out.data(), a.data(), b.data());
  overwritten(out.data(), a.data());
  invariant(out, a, b.data(), 3, argc);
  parts(out.data(), a.data(), c[0]);
  single(g.data(), f.data());
  if (argc > 5) idle(a.data());
  std::printf("%g\n", clean(a.data(), b.data(), index.data(), c.data()) + out[0] + out[0]);
}
