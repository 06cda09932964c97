// CUDA's keywords and types, for a C++ compiler. Every kernel of the simulator starts with this file.

#include "calls.hpp"

#define __CUDACC__ 1
#define __CUDA_ARCH__ 750

#define __global__ __attribute__((noinline, used))
// A struct that goes from memory straight into a call, or from a call straight into memory, is not
// instrumented. Once the call is inlined, it is.
#ifdef VOXELSCOPE_RECURSIVE
#define __device__
#else
#define __device__ __attribute__((always_inline))
#endif
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// Like __shared__, thread_local is static within a function and may be extern. It also marks the variable in
// the symbol table. The alignment leaves a gap around each, so that a stray index lands in no other.
#define __shared__ thread_local __attribute__((aligned(65536)))

#define asm _Pragma("GCC error \"The simulator lacks inline PTX, which lab check --backend cuda runs\"") asm
#define __asm__ asm
#define __asm asm

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

// The simulator's own functions are not watched.
#define VOXELSCOPE_BUILT_IN __attribute__((no_sanitize_thread)) inline
#define VOXELSCOPE_INLINED __attribute__((always_inline)) inline
#define VOXELSCOPE_HERE                                \
  voxelscope::simulator::Place {                       \
    __builtin_return_address(0), __builtin_dwarf_cfa() \
  }

#define VOXELSCOPE_VECTORS(name, T)                               \
  struct name##1 {                                                \
    T x;                                                          \
  };                                                              \
  struct alignas(2 * sizeof(T)) name##2 {                         \
    T x, y;                                                       \
  };                                                              \
  struct name##3 {                                                \
    T x, y, z;                                                    \
  };                                                              \
  struct alignas(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 {    \
    T x, y, z, w;                                                 \
  };                                                              \
  VOXELSCOPE_INLINED name##1 make_##name##1(T x) {                \
    return {x};                                                   \
  }                                                               \
  VOXELSCOPE_INLINED name##2 make_##name##2(T x, T y) {           \
    return {x, y};                                                \
  }                                                               \
  VOXELSCOPE_INLINED name##3 make_##name##3(T x, T y, T z) {      \
    return {x, y, z};                                             \
  }                                                               \
  VOXELSCOPE_INLINED name##4 make_##name##4(T x, T y, T z, T w) { \
    return {x, y, z, w};                                          \
  }

VOXELSCOPE_VECTORS(char, signed char)
VOXELSCOPE_VECTORS(uchar, unsigned char)
VOXELSCOPE_VECTORS(short, short)
VOXELSCOPE_VECTORS(ushort, unsigned short)
VOXELSCOPE_VECTORS(int, int)
VOXELSCOPE_VECTORS(uint, unsigned)
VOXELSCOPE_VECTORS(long, long)
VOXELSCOPE_VECTORS(ulong, unsigned long)
VOXELSCOPE_VECTORS(longlong, long long)
VOXELSCOPE_VECTORS(ulonglong, unsigned long long)
VOXELSCOPE_VECTORS(float, float)
VOXELSCOPE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned alongX = 1, unsigned alongY = 1, unsigned alongZ = 1)
      : x(alongX), y(alongY), z(alongZ) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

constexpr int warpSize = 32;

extern "C" {
extern voxelscope::simulator::Calls voxelscope_calls;
extern const uint3 threadIdx;
extern const uint3 blockIdx;
extern const dim3 blockDim;
extern const dim3 gridDim;
int printf(const char* format, ...);
}

VOXELSCOPE_BUILT_IN void voxelscope_assert(bool holds, const char* otherwise) {
  if (!holds) voxelscope_calls.mistake(VOXELSCOPE_HERE, otherwise);
}
#define assert(...) voxelscope_assert(static_cast<bool>(__VA_ARGS__), "fails the assertion " #__VA_ARGS__)
#define __trap() voxelscope_assert(false, "calls __trap()")
