// Footprints are exact to the byte: one member of each struct, whole structs, single chars.
#include <cstdio>

struct Particle {
  double position, velocity;
  float charge;
  char kind;
};
static_assert(sizeof(Particle) == 24, "three bytes of padding");

static Particle particles[30], saved[30];
static char text[101];

int main() {
  for (int i = 0; i < 30; ++i) particles[i] = {0.0, i * 0.5, 1.0f, char('a' + i % 3)};
  // opcount: kernel drift
  for (int i = 0; i < 30; ++i) particles[i].position += particles[i].velocity;
  float charge = 0.0f;
  // opcount: kernel select
  for (const Particle& p : particles)
    if (p.kind == 'a') charge += p.charge;  // expect: int8.load=30 fp32.load=10 record.load=0
  // opcount: kernel save
  for (int i = 0; i < 30; i += 2) saved[i] = particles[i];  // expect: record.load=15 record.store=15
  // opcount: kernel letters
  for (int i = 1; i < 100; i += 3) text[i] = text[i - 1] + text[i + 2] + 1;
  std::printf("%g %g %d\n", saved[28].position, charge, text[97]);
}
// expect-kernel drift: iterations=30 by_rep.read=480 by_rep.written=240 by_rep.touched=480
// expect-kernel select: launches=1 iterations=30 by_rep.read=70 by_rep.written=0
// expect-kernel save: iterations=15 by_rep.read=360 by_rep.written=360 by_rep.touched=720
// expect-kernel letters: iterations=33 bytes_loaded=66 by_rep.read=34 by_rep.written=33 by_rep.touched=67
