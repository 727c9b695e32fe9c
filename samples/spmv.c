// A sparse matrix times a vector, with the matrix in compressed sparse rows: short inner loops and a gather.
// ELEMENTS is the number of rows.
// Usage: spmv [ELEMENTS [REPS]]
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { BANDS = 7 };

struct csr_matrix {
  int rows;
  int* row_start;  // Has rows + 1 entries.
  int* column;
  double* value;
};

// opcount: kernel spmv
void spmv(const struct csr_matrix* a, const double* restrict x, double* restrict y) {
  for (int row = 0; row < a->rows; ++row) {
    double sum = 0.0;
    for (int k = a->row_start[row]; k < a->row_start[row + 1]; ++k) {
      sum += a->value[k] * x[a->column[k]];
    }
    y[row] = sum;
  }
}

static void* allocate(size_t count, size_t size) {
  void* block = calloc(count, size);
  if (!block) {
    perror("spmv");
    exit(1);
  }
  return block;
}

// One explicit step of diffusion on a grid of 100 x 100 points a layer.
static struct csr_matrix diffusion_matrix(int rows) {
  static const int offsets[BANDS] = {-10000, -100, -1, 0, 1, 100, 10000};
  struct csr_matrix a = {.rows = rows};
  a.row_start = allocate((size_t)rows + 1, sizeof *a.row_start);
  a.column = allocate((size_t)rows * BANDS, sizeof *a.column);
  a.value = allocate((size_t)rows * BANDS, sizeof *a.value);

  int entries = 0;
  for (int row = 0; row < rows; ++row) {
    for (int band = 0; band < BANDS; ++band) {
      const int column = row + offsets[band];
      if (column < 0 || column >= rows) continue;
      a.column[entries] = column;
      a.value[entries] = column == row ? 0.4 : 0.1;
      ++entries;
    }
    a.row_start[row + 1] = entries;
  }
  return a;
}

int main(int argc, char** argv) {
  const long rows = argc > 1 ? strtol(argv[1], NULL, 10) : 1000000;
  const long reps = argc > 2 ? strtol(argv[2], NULL, 10) : 50;
  if (rows < 1 || rows > INT_MAX / BANDS || reps < 1) {
    fprintf(stderr, "usage: %s [ELEMENTS [REPS]], both positive, at most %d elements\n", argv[0],
            INT_MAX / BANDS);
    return 2;
  }

  struct csr_matrix a = diffusion_matrix((int)rows);
  double* x = allocate(rows, sizeof *x);
  double* y = allocate(rows, sizeof *y);
  for (long i = 0; i < rows; ++i) x[i] = 1.0 + i % 13;

  for (long rep = 0; rep < reps; ++rep) {
    spmv(&a, x, y);
    // Each rep feeds the next, so none can be optimised away.
    double* previous = x;
    x = y;
    y = previous;
  }

  double checksum = 0.0;
  for (long i = 0; i < rows; ++i) checksum += x[i];
  printf("spmv: elements=%ld reps=%ld checksum=%.17g\n", rows, reps, checksum);

  free(y);
  free(x);
  free(a.value);
  free(a.column);
  free(a.row_start);
  return 0;
}
