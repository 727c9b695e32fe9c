/* An ordinary PAPI client, which names nothing of opcount's but its events. */
#include <papi.h>
#include <stdio.h>

static double x[1000], y[1000];
static int events = PAPI_NULL;

static void show(const char* when) {
  long long values[3] = {0};
  if (PAPI_read(events, values) == PAPI_OK) printf("%s %lld %lld %lld\n", when, values[0], values[1], values[2]);
}

// opcount: kernel axpy
static void axpy(int reads_halfway) {
  for (int i = 0; i < 1000; ++i) {
    if (reads_halfway && i == 500) show("halfway");
    y[i] += 2 * x[i];
  }
}

int main(void) {
  const char* names[] = {"sde:::opcount::flops", "sde:::opcount::axpy::flops", "sde:::opcount::axpy::by_rep_written"};
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&events) != PAPI_OK) return 3;
  for (int i = 0; i < 3; ++i)
    if (PAPI_add_named_event(events, names[i]) != PAPI_OK) return 4;
  if (PAPI_start(events) != PAPI_OK) return 5;
  show("start");
  axpy(0);
  x[0] = y[0] + 1;
  show("between");
  axpy(1);
  show("end");
}
