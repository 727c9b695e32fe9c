// Without strict aliasing, any store may move an index.
// case: flags=-fno-strict-aliasing
float cells[100];

// opcount: kernel by_bytes
void by_bytes(const long* position, unsigned char* low) {
  for (int i = 0; i < 30; ++i) cells[*position] = i, *low += 3;
}

// opcount: kernel by_real
void by_real(const int* position, float* bits) {
  for (int i = 0; i < 30; ++i) cells[*position >> 23] = i, *bits = *bits == 0 ? 0x1p-126f : *bits * 2;
}

int main(void) {
  long wide = 0;
  int narrow = 0;
  by_bytes(&wide, (unsigned char*)&wide);
  by_real(&narrow, (float*)&narrow);
}
// expect-kernel by_bytes: by_rep.written=120
// expect-kernel by_real: by_rep.written=120
