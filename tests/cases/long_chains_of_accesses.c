// A probe holds one copy of its operand, or these lines would grow exponentially.
struct Link { struct Link* to; union { int weight; float share; }; } pair[2] = {{pair + 1, {1}}, {pair, {2}}};
int next[3] = {1, 2, 0};

#define TEN(step) step step step step step step step step step step
#define FOUR(x) next[next[next[next[x]]]]

int main(void) {
  struct Link* link = pair;
  int sum = 0;
  // opcount: kernel chase
  {
    sum += link TEN(->to) TEN(->to) TEN(->to)->weight;  // expect: ptr.load=30 int32.load=1
    sum += FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(0))))));       // expect: int32.load=24
  }
  return sum;
}
// expect-kernel chase: by_rep.read=32
