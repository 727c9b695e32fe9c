// Of the functions whose names end in `_free`, only those that can be freeing something are exempt.
void apply_matrix_free(double* y, const double* x, unsigned long bytes) __asm__("memmove");
struct Vector {
  double* data;
};
void vector_free(struct Vector* x) __asm__("free");

double x[4], y[4];

int main(void) {
  apply_matrix_free(y, x, sizeof x);  // expect: uncounted=1
  vector_free(0);                     // expect: uncounted=0
}
