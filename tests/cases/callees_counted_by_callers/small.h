// One unit only calls these, and counts them with their callers. The other keeps their probes.
#pragma once

inline double doubled(double x) { return x * 2; }  // expect: hits=19 fp64.mult=19
inline double quadrupled(double x) { return doubled(doubled(x)); }  // expect: hits=7

template <class T>
struct Box {
  T value;
  T halved() const { return value / 2; }  // expect: hits=3 fp32.div=3
};
extern template struct Box<float>;

double through_pointer(int n);
