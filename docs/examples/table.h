struct P1 { int a; char b; int c; char d; };
struct P2 { int a; char b; char c; int d; };
struct P3 { short a[3]; char b[3]; };
struct P4 { short a[3]; char *b[3]; };
struct P5 { struct P2 *a; char b; struct P1 c[2]; };
struct P6 { struct P2 a; char b; struct P1 c[2]; };
struct P7 { char a; short b; int c; char d; };
