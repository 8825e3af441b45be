/* max_align_t as the chosen compiler has it. Clang's <stddef.h> includes this file by name. */
#if defined(__STRUCTLAYOUT_MSVC)
#pragma once
typedef double max_align_t;
#elif defined(__STRUCTLAYOUT_FLOAT128_IN_MAX_ALIGN)
#pragma once
typedef struct {
  long long __integer __attribute__((__aligned__(8)));
  long double __floating __attribute__((__aligned__(__alignof__(long double))));
  __float128 __quad __attribute__((__aligned__(16), __gcc_headers_only__));
} max_align_t;
#else
#include_next <__stddef_max_align_t.h>
#endif
