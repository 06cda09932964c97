// CUDA's maths and bit functions, for the simulator. They come from the host's library, and so may differ
// from a GPU's in the last place.

template <class To, class From>
VOXELSCOPE_BUILT_IN To voxelscope_bits(From value) {
  static_assert(sizeof(To) <= 8 && sizeof(From) <= 8, "only numbers of up to 8 bytes can be exchanged");
  union {
    unsigned long long zero;
    From from;
    To to;
  } both{0};
  both.from = value;
  return both.to;
}

#define VOXELSCOPE_UNARY(name)                 \
  VOXELSCOPE_BUILT_IN float name##f(float x) { \
    return __builtin_##name##f(x);             \
  }                                            \
  VOXELSCOPE_BUILT_IN float name(float x) {    \
    return __builtin_##name##f(x);             \
  }                                            \
  template <class T>                           \
  VOXELSCOPE_BUILT_IN double name(T x) {       \
    return __builtin_##name(x);                \
  }

#define VOXELSCOPE_BINARY(name)                         \
  VOXELSCOPE_BUILT_IN float name##f(float x, float y) { \
    return __builtin_##name##f(x, y);                   \
  }                                                     \
  VOXELSCOPE_BUILT_IN float name(float x, float y) {    \
    return __builtin_##name##f(x, y);                   \
  }                                                     \
  template <class X, class Y>                           \
  VOXELSCOPE_BUILT_IN double name(X x, Y y) {           \
    return __builtin_##name(x, y);                      \
  }

// clang-format off
VOXELSCOPE_UNARY(sqrt) VOXELSCOPE_UNARY(cbrt) VOXELSCOPE_UNARY(fabs) VOXELSCOPE_UNARY(floor)
VOXELSCOPE_UNARY(ceil) VOXELSCOPE_UNARY(round) VOXELSCOPE_UNARY(trunc) VOXELSCOPE_UNARY(rint)
VOXELSCOPE_UNARY(nearbyint) VOXELSCOPE_UNARY(exp) VOXELSCOPE_UNARY(exp2) VOXELSCOPE_UNARY(exp10)
VOXELSCOPE_UNARY(expm1) VOXELSCOPE_UNARY(log) VOXELSCOPE_UNARY(log2) VOXELSCOPE_UNARY(log10)
VOXELSCOPE_UNARY(log1p) VOXELSCOPE_UNARY(sin) VOXELSCOPE_UNARY(cos) VOXELSCOPE_UNARY(tan)
VOXELSCOPE_UNARY(asin) VOXELSCOPE_UNARY(acos) VOXELSCOPE_UNARY(atan) VOXELSCOPE_UNARY(sinh)
VOXELSCOPE_UNARY(cosh) VOXELSCOPE_UNARY(tanh) VOXELSCOPE_UNARY(erf) VOXELSCOPE_UNARY(erfc)
VOXELSCOPE_BINARY(pow) VOXELSCOPE_BINARY(atan2) VOXELSCOPE_BINARY(fmod) VOXELSCOPE_BINARY(hypot)
VOXELSCOPE_BINARY(fmin) VOXELSCOPE_BINARY(fmax) VOXELSCOPE_BINARY(copysign) VOXELSCOPE_BINARY(remainder)

VOXELSCOPE_BUILT_IN float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
VOXELSCOPE_BUILT_IN double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
VOXELSCOPE_BUILT_IN float rsqrtf(float x) { return 1 / sqrtf(x); }
VOXELSCOPE_BUILT_IN double rsqrt(double x) { return 1 / sqrt(x); }
VOXELSCOPE_BUILT_IN float norm3df(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }
VOXELSCOPE_BUILT_IN float ldexpf(float x, int power) { return __builtin_ldexpf(x, power); }
VOXELSCOPE_BUILT_IN long lroundf(float x) { return __builtin_lroundf(x); }
VOXELSCOPE_BUILT_IN long lround(double x) { return __builtin_lround(x); }
VOXELSCOPE_BUILT_IN long lrintf(float x) { return __builtin_lrintf(x); }
VOXELSCOPE_BUILT_IN void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
VOXELSCOPE_BUILT_IN bool isnan(double x) { return __builtin_isnan(x); }
VOXELSCOPE_BUILT_IN bool isinf(double x) { return __builtin_isinf(x); }
VOXELSCOPE_BUILT_IN bool isfinite(double x) { return __builtin_isfinite(x); }
VOXELSCOPE_BUILT_IN bool signbit(double x) { return __builtin_signbit(x); }

#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __sincosf sincosf
#define __fsqrt_rn sqrtf
#define __frsqrt_rn rsqrtf
#define __fmaf_rn fmaf
VOXELSCOPE_BUILT_IN float __fadd_rn(float x, float y) { return x + y; }
VOXELSCOPE_BUILT_IN float __fsub_rn(float x, float y) { return x - y; }
VOXELSCOPE_BUILT_IN float __fmul_rn(float x, float y) { return x * y; }
VOXELSCOPE_BUILT_IN float __fdiv_rn(float x, float y) { return x / y; }
VOXELSCOPE_BUILT_IN float __fdividef(float x, float y) { return x / y; }
VOXELSCOPE_BUILT_IN float __frcp_rn(float x) { return 1 / x; }
VOXELSCOPE_BUILT_IN float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// As in CUDA, the operands meet in their common type, and a NaN loses to a number.
template <class X, class Y>
VOXELSCOPE_BUILT_IN auto min(X x, Y y) -> decltype(x + y) { return y < x || x != x ? y : x; }
template <class X, class Y>
VOXELSCOPE_BUILT_IN auto max(X x, Y y) -> decltype(x + y) { return y > x || x != x ? y : x; }
template <class T>
VOXELSCOPE_BUILT_IN auto abs(T x) -> decltype(+x) { return x <= 0 ? 0 - x : x; }
VOXELSCOPE_BUILT_IN unsigned umin(unsigned x, unsigned y) { return min(x, y); }
VOXELSCOPE_BUILT_IN unsigned umax(unsigned x, unsigned y) { return max(x, y); }
VOXELSCOPE_BUILT_IN long long llabs(long long x) { return abs(x); }

VOXELSCOPE_BUILT_IN int __float_as_int(float x) { return voxelscope_bits<int>(x); }
VOXELSCOPE_BUILT_IN unsigned __float_as_uint(float x) { return voxelscope_bits<unsigned>(x); }
VOXELSCOPE_BUILT_IN float __int_as_float(int x) { return voxelscope_bits<float>(x); }
VOXELSCOPE_BUILT_IN float __uint_as_float(unsigned x) { return voxelscope_bits<float>(x); }
VOXELSCOPE_BUILT_IN long long __double_as_longlong(double x) { return voxelscope_bits<long long>(x); }
VOXELSCOPE_BUILT_IN double __longlong_as_double(long long x) { return voxelscope_bits<double>(x); }
VOXELSCOPE_BUILT_IN float __int2float_rn(int x) { return x; }
VOXELSCOPE_BUILT_IN float __uint2float_rn(unsigned x) { return x; }

// A GPU's conversions saturate, and make 0 of a NaN.
#define VOXELSCOPE_ROUNDING(suffix, round)                                                    \
  VOXELSCOPE_BUILT_IN int __float2int_##suffix(float x) {                                     \
    return x != x ? 0 : static_cast<int>(fmin(fmax(round(x), -2147483648.0), 2147483647.0));  \
  }                                                                                           \
  VOXELSCOPE_BUILT_IN unsigned __float2uint_##suffix(float x) {                               \
    return static_cast<unsigned>(fmin(fmax(round(x), 0.0), 4294967295.0));                    \
  }
VOXELSCOPE_ROUNDING(rn, rintf) VOXELSCOPE_ROUNDING(rz, truncf)
VOXELSCOPE_ROUNDING(rd, floorf) VOXELSCOPE_ROUNDING(ru, ceilf)

VOXELSCOPE_BUILT_IN int __popc(unsigned x) { return x == 0 ? 0 : 1 + __popc(x & (x - 1)); }
VOXELSCOPE_BUILT_IN int __popcll(unsigned long long x) { return __popc(x) + __popc(x >> 32); }
VOXELSCOPE_BUILT_IN int __ffs(int x) { return __builtin_ffs(x); }
VOXELSCOPE_BUILT_IN int __ffsll(long long x) { return __builtin_ffsll(x); }
VOXELSCOPE_BUILT_IN int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
VOXELSCOPE_BUILT_IN int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
VOXELSCOPE_BUILT_IN int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
VOXELSCOPE_BUILT_IN unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
VOXELSCOPE_BUILT_IN int __mulhi(int x, int y) { return 1LL * x * y >> 32; }
VOXELSCOPE_BUILT_IN unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
// clang-format on

VOXELSCOPE_BUILT_IN unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}

VOXELSCOPE_BUILT_IN unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long both = 1ULL * high << 32 | low;
  unsigned picked = 0;
  for (int i = 0; i < 4; ++i) picked |= (both >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
  return picked;
}

VOXELSCOPE_BUILT_IN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) >> (shift & 31);
}

VOXELSCOPE_BUILT_IN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) << (shift & 31) >> 32;
}

VOXELSCOPE_BUILT_IN unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (x >> shift & 255) * (y >> shift & 255);
  return sum;
}

VOXELSCOPE_BUILT_IN int __dp4a(int x, int y, int sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (x << shift >> 24) * (y << shift >> 24);
  return sum;
}
