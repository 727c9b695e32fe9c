extern int at;
void advance(void) { ++at; }
