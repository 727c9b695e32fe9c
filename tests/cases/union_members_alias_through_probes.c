// A store to one member of a union is seen through another, wherever the union lies.
#include <stdint.h>
#include <stdio.h>

typedef union {
  uint64_t bits;
  double real;
  struct { uint16_t low, rest[3]; } parts;
} Cell;

struct Box { long tag; Cell cells[2]; };

// opcount: kernel stir
__attribute__((noinline)) double stir(struct Box* box, int n) {
  for (int i = 0; i < n && box->cells[1].real < 1e9; ++i) {
    box->cells[1].real += 1.5;  // expect: fp64.load=6 fp64.store=6
    box->cells[1].parts.rest[2] += box->cells[1].parts.low + 1;
    box->cells[1].bits ^= 1;
  }
  return box->cells[1].real;
}

int main(int argc, char** argv) {
  static struct Box box;
  printf("%a\n", stir(&box, 6 * argc));
}
// expect-kernel stir: by_rep.read=8 by_rep.written=8
