struct job {
  char urgent;
  struct job *next;
  short priority;
  void *data;
};
