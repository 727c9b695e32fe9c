// case: options=--kernel=kernel_named_by_the_line_of_a_lambda.cpp:5
#include <algorithm>
double x[10];
// The function is meant, and not also its lambda.
void scale() { std::for_each(x, x + 10, [](double& each) { each *= 2; }); }

int main() { scale(); }
// expect-kernel scale:5: reps=1 flops=10
