// What a loop's body declares or defines has its meaning there, and nowhere else.
float grid[1000];

// opcount: kernel hidden
void hidden(int n, long width) {
  for (int row = 0; row < n; ++row) {
    short width = 1;
    grid[row * sizeof width] = width;
    grid[2 * row + 1] = 0;
  }
}

// opcount: kernel declared
void declared(void) {
  for (int row = 0; row < 30; ++row) {
    enum { pitch = 5 };
    typedef char Line[3];
    for (unsigned column = 0; column < sizeof(Line); ++column) grid[row * pitch + column] = 1;
  }
}

// opcount: kernel defined
void defined(void) {
#define PITCH 1
  for (int row = 0; row < 30; ++row) {
    grid[row * PITCH] = 1;
#undef PITCH
#define PITCH 2
    grid[row * PITCH] = 2;
  }
}

int main(void) {
  hidden(30, 0);
  declared();
  defined();
}
// expect-kernel hidden: by_rep.written=240
// expect-kernel declared: by_rep.written=360
// expect-kernel defined: by_rep.written=180
