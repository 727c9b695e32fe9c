#include <stdlib.h>

double weights[3] = {0.25, 0.5, 0.25};

// opcount: kernel smooth
void smooth(double* out, const double* in, int n) {
  for (int i = 1; i < n - 1; ++i)
    for (int k = 0; k < 3; ++k) out[i] += weights[k] * in[i + k - 1];
}

int main(void) {
  double* in = calloc(1000, sizeof *in);
  double* out = calloc(1000, sizeof *out);
  for (int rep = 0; rep < 2; ++rep) smooth(out, in, 1000);
  free(in), free(out);
}
