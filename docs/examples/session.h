#include <stdint.h>

struct endpoint {
  uint32_t address;
  uint16_t port;
};

struct flags {
  unsigned version : 4;
  unsigned channel : 10;
  uint8_t hops;
  unsigned length : 20;
};

struct session {
  char open;
  void *owner;
  struct endpoint peer;
  struct flags last;
  short retries;
  long deadline;
  char name[18];
  double rate;
};
