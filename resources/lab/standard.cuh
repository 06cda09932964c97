// What C's headers would declare. NVRTC has none of them, and the simulator's compiler is quicker without.

#define VOXELSCOPE_LAB 1

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef unsigned int uint;
typedef unsigned short ushort;

#ifndef NULL
#define NULL nullptr
#endif

#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#define UINT8_MAX UCHAR_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define FLT_MAX 3.402823466e+38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-07F
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define M_PI 3.14159265358979323846
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_PI_F 3.141592654F

namespace std {
using ::abs, ::fabs, ::sqrt, ::floor, ::ceil, ::round, ::exp, ::log, ::pow, ::sin, ::cos, ::fmin, ::fmax;
using ::fabsf, ::sqrtf, ::floorf, ::ceilf, ::roundf, ::expf, ::logf, ::powf, ::sinf, ::cosf, ::fminf, ::fmaxf;
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::isnan, ::isinf, ::isfinite, ::signbit;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t;
using ::tanhf, ::fmod, ::fmodf, ::hypot, ::hypotf, ::cbrt, ::cbrtf, ::copysign, ::copysignf, ::fma, ::fmaf;
using ::trunc, ::rint, ::lround, ::exp2, ::log2, ::log10, ::tan, ::asin, ::acos, ::atan, ::atan2, ::tanh;
using ::truncf, ::rintf, ::lroundf, ::exp2f, ::log2f, ::log10f, ::tanf, ::asinf, ::acosf, ::atanf, ::atan2f;
}  // namespace std
