// Barriers, warp functions, atomics and special loads, for the simulator. Each passes on the place that it
// was called from, so none may call another.

#define VOXELSCOPE_ACCESS(address, bytes, alignment, kind) \
  voxelscope_calls.access(VOXELSCOPE_HERE, address, bytes, alignment, voxelscope::simulator::Access::kind)

// clang-format off
VOXELSCOPE_BUILT_IN void __syncthreads() { voxelscope_calls.barrier(VOXELSCOPE_HERE, true); }
VOXELSCOPE_BUILT_IN int __syncthreads_count(int yes) { return voxelscope_calls.barrier(VOXELSCOPE_HERE, yes); }
VOXELSCOPE_BUILT_IN int __syncthreads_or(int yes) { return voxelscope_calls.barrier(VOXELSCOPE_HERE, yes) > 0; }
VOXELSCOPE_BUILT_IN int __syncthreads_and(int yes) { return voxelscope_calls.barrier(VOXELSCOPE_HERE, !yes) == 0; }
VOXELSCOPE_BUILT_IN void __threadfence() { voxelscope_calls.fence(true); }
VOXELSCOPE_BUILT_IN void __threadfence_block() { voxelscope_calls.fence(false); }
VOXELSCOPE_BUILT_IN void __threadfence_system() { voxelscope_calls.fence(true); }
VOXELSCOPE_BUILT_IN void __nanosleep(unsigned) {}
VOXELSCOPE_BUILT_IN unsigned __activemask() { return voxelscope_calls.activeLanes(VOXELSCOPE_HERE); }
// clang-format on

VOXELSCOPE_BUILT_IN int voxelscope_lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

VOXELSCOPE_BUILT_IN void __syncwarp(unsigned mask = 0xffffffff) {
  unsigned long long values[warpSize];
  voxelscope_calls.exchange(VOXELSCOPE_HERE, {mask, 0, -1, true, values});
}

// `first` is the first lane of the caller's group of `width`. A source beyond that group is the caller.
#define VOXELSCOPE_SHUFFLE(name, source)                                                                 \
  template <class T>                                                                                     \
  VOXELSCOPE_BUILT_IN auto name(unsigned mask, T given, int argument, int width = warpSize) {            \
    using Value = decltype(+given);                                                                      \
    const int lane = voxelscope_lane();                                                                  \
    const int first = lane & -width;                                                                     \
    const int step = argument & 31;                                                                      \
    const int from = (source)&31;                                                                        \
    unsigned long long values[warpSize];                                                                 \
    voxelscope_calls.exchange(VOXELSCOPE_HERE,                                                           \
                              {mask, voxelscope_bits<unsigned long long>(+given), from, false, values}); \
    return voxelscope_bits<Value>(values[from]);                                                         \
  }

VOXELSCOPE_SHUFFLE(__shfl_sync, first + (step & (width - 1)))
VOXELSCOPE_SHUFFLE(__shfl_up_sync, lane - step < first ? lane : lane - step)
VOXELSCOPE_SHUFFLE(__shfl_down_sync, lane + step >= first + width ? lane : lane + step)
VOXELSCOPE_SHUFFLE(__shfl_xor_sync, (lane ^ step) >= first + width ? lane : lane ^ step)

// Folds the values of the lanes that take part into `result`.
#define VOXELSCOPE_FOLD(Result, name, T, start, fold)                                          \
  VOXELSCOPE_BUILT_IN Result name(unsigned mask, T own) {                                      \
    unsigned long long values[warpSize];                                                       \
    const unsigned lanes = voxelscope_calls.exchange(                                          \
        VOXELSCOPE_HERE, {mask, voxelscope_bits<unsigned long long>(own), -1, false, values}); \
    Result result = start;                                                                     \
    for (int lane = 0; lane < warpSize; ++lane) {                                              \
      const T value = voxelscope_bits<T>(values[lane]);                                        \
      if (lanes >> lane & 1) result = fold;                                                    \
    }                                                                                          \
    return result;                                                                             \
  }

// clang-format off
VOXELSCOPE_FOLD(unsigned, __ballot_sync, int, 0, result | (value != 0 ? 1U << lane : 0))
VOXELSCOPE_FOLD(int, __any_sync, int, 0, result || value)
VOXELSCOPE_FOLD(int, __all_sync, int, 1, result && value)
VOXELSCOPE_FOLD(int, __uni_sync, int, 1, result && !value == !own)
template <class T>
VOXELSCOPE_FOLD(unsigned, __match_any_sync, T, 0,
                result | (values[lane] == values[voxelscope_lane()] ? 1U << lane : 0))
template <class T>
VOXELSCOPE_FOLD(T, __reduce_add_sync, T, 0, result + value)
template <class T>
VOXELSCOPE_FOLD(T, __reduce_min_sync, T, own, min(result, value))
template <class T>
VOXELSCOPE_FOLD(T, __reduce_max_sync, T, own, max(result, value))
VOXELSCOPE_FOLD(unsigned, __reduce_and_sync, unsigned, own, result & value)
VOXELSCOPE_FOLD(unsigned, __reduce_or_sync, unsigned, own, result | value)
VOXELSCOPE_FOLD(unsigned, __reduce_xor_sync, unsigned, 0, result ^ value)
// clang-format on

// Only the types that CUDA has, so that atomicMax on a float fails here too.
#define VOXELSCOPE_ATOMIC(name, T, kind, next)              \
  VOXELSCOPE_BUILT_IN T name(T* address, T value) {         \
    VOXELSCOPE_ACCESS(address, sizeof(T), sizeof(T), kind); \
    const T old = *address;                                 \
    *address = next;                                        \
    return old;                                             \
  }

#define VOXELSCOPE_WHOLE_ATOMICS(T)                                   \
  VOXELSCOPE_ATOMIC(atomicAdd, T, Atomic, old + value)                \
  VOXELSCOPE_ATOMIC(atomicExch, T, Swap, value)                       \
  VOXELSCOPE_ATOMIC(atomicMin, T, Atomic, min(old, value))            \
  VOXELSCOPE_ATOMIC(atomicMax, T, Atomic, max(old, value))            \
  VOXELSCOPE_ATOMIC(atomicAnd, T, Atomic, old& value)                 \
  VOXELSCOPE_ATOMIC(atomicOr, T, Atomic, old | value)                 \
  VOXELSCOPE_ATOMIC(atomicXor, T, Atomic, old ^ value)                \
  VOXELSCOPE_BUILT_IN T atomicCAS(T* address, T compare, T value) {   \
    VOXELSCOPE_ACCESS(address, sizeof(T), sizeof(T), CompareAndSwap); \
    const T old = *address;                                           \
    if (old == compare) *address = value;                             \
    return old;                                                       \
  }

    // clang-format off
VOXELSCOPE_WHOLE_ATOMICS(int)
VOXELSCOPE_WHOLE_ATOMICS(unsigned)
VOXELSCOPE_WHOLE_ATOMICS(unsigned long long)
VOXELSCOPE_ATOMIC(atomicMin, long long, Atomic, min(old, value))
VOXELSCOPE_ATOMIC(atomicMax, long long, Atomic, max(old, value))
VOXELSCOPE_ATOMIC(atomicAdd, float, Atomic, old + value)
VOXELSCOPE_ATOMIC(atomicAdd, double, Atomic, old + value)
VOXELSCOPE_ATOMIC(atomicExch, float, Swap, value)
VOXELSCOPE_ATOMIC(atomicSub, int, Atomic, old - value)
VOXELSCOPE_ATOMIC(atomicSub, unsigned, Atomic, old - value)
VOXELSCOPE_ATOMIC(atomicInc, unsigned, Atomic, old >= value ? 0 : old + 1)
VOXELSCOPE_ATOMIC(atomicDec, unsigned, Atomic, old == 0 || old > value ? value : old - 1)
// clang-format on
#define atomicAdd_block atomicAdd

// As macros, these make their access on the caller's line.
#define __ldg(...) (*(__VA_ARGS__))
#define __stcs(address, ...) static_cast<void>(*(address) = __VA_ARGS__)

// Hints for the cache change nothing here.
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldlu __ldg
#define __stcg __stcs
#define __stwb __stcs

                                            VOXELSCOPE_BUILT_IN
    void* voxelscope_memcpy(void* to, const void* from, size_t bytes) {
  VOXELSCOPE_ACCESS(to, bytes, 1, Store);
  VOXELSCOPE_ACCESS(from, bytes, 1, Load);
  return __builtin_memmove(to, from, bytes);
}

VOXELSCOPE_BUILT_IN void* voxelscope_memset(void* to, int byte, size_t bytes) {
  VOXELSCOPE_ACCESS(to, bytes, 1, Store);
  return __builtin_memset(to, byte, bytes);
}

#define memcpy voxelscope_memcpy
#define memset voxelscope_memset
