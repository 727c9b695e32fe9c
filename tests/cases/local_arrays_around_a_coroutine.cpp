// A coroutine's array ends while an array that its caller declared later lives on.
// case: flags=-std=c++20
// expect-kernel fill: reps=1 by_rep.written=800
#include <coroutine>

struct Paused {
  struct promise_type {
    Paused get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

// opcount: kernel fill
void fill(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = i;
}

void (*volatile look)(double*) = [](double*) {};

Paused in_two_parts() {
  double pair[2];
  look(pair);
  co_await std::suspend_always();
  pair[0] = 0;
}

int main() {
  const Paused paused = in_two_parts();
  paused.handle.resume();
  double later[100];
  paused.handle.resume();
  fill(later, 100);
  paused.handle.destroy();
}
