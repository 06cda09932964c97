// Takes the place of the sanitizers' libraries. The kernel is compiled with their instrumentation, so each of
// its loads, stores and basic blocks calls one of these, which passes it on to the simulator.

#include "calls.hpp"

using namespace voxelscope::simulator;

#define HERE                                           \
  Place {                                              \
    __builtin_return_address(0), __builtin_dwarf_cfa() \
  }

#define ACCESSES(prefix, bytes, alignment)                                   \
  void prefix##read##bytes(void* address) {                                  \
    voxelscope_calls.access(HERE, address, bytes, alignment, Access::Load);  \
  }                                                                          \
  void prefix##write##bytes(void* address) {                                 \
    voxelscope_calls.access(HERE, address, bytes, alignment, Access::Store); \
  }

struct TypeDescription {
  unsigned short kind;
  /// For an integer: the logarithm of its bits, and then a bit that says whether it has a sign.
  unsigned short form;
  char name[1];
};

struct BadIndex {
  const char* file;
  unsigned line;
  unsigned column;
  const TypeDescription* array;
  const TypeDescription* index;
};

extern "C" {

Calls voxelscope_calls;
unsigned threadIdx[3];
unsigned blockIdx[3];
unsigned blockDim[3];
unsigned gridDim[3];

// Every extern __shared__ array is linked to this one.
alignas(65536) thread_local char voxelscope_dynamic_shared[49152];

char* voxelscope_dynamic_shared_start() {
  return voxelscope_dynamic_shared;
}

ACCESSES(__tsan_, 1, 1)
ACCESSES(__tsan_, 2, 2)
ACCESSES(__tsan_, 4, 4)
ACCESSES(__tsan_, 8, 8)
ACCESSES(__tsan_, 16, 16)

void __tsan_read_range(void* address, unsigned long bytes) {
  voxelscope_calls.access(HERE, address, bytes, 1, Access::Load);
}

void __tsan_write_range(void* address, unsigned long bytes) {
  voxelscope_calls.access(HERE, address, bytes, 1, Access::Store);
}

void __tsan_vptr_update(void*, void*) {}
void __tsan_init() {}

// The library's own start-up comes here too, before the simulator has filled in its calls.
void __sanitizer_cov_trace_pc() {
  if (voxelscope_calls.step != nullptr) voxelscope_calls.step(HERE);
}

void __ubsan_handle_out_of_bounds(const BadIndex* where, long long index) {
  const bool isInt = where->index->form == (5 << 1 | 1);
  voxelscope_calls.badIndex(HERE, isInt ? static_cast<int>(index) : index, where->array->name);
}

// C++ leaves these undefined, and a GPU answers them differently from this processor.
void __ubsan_handle_shift_out_of_bounds(void*, void*, void*) {
  voxelscope_calls.mistake(HERE, "shifts by a negative count, or by as many bits as the value has or more");
}

void __ubsan_handle_float_cast_overflow(void*, void*) {
  voxelscope_calls.mistake(HERE, "converts a float to an integer type that cannot hold it");
}

void __ubsan_handle_divrem_overflow(void*, void*, void*) {
  voxelscope_calls.mistake(HERE, "divides a whole number by zero");
}

void __ubsan_handle_missing_return(void*) {
  voxelscope_calls.mistake(HERE, "reaches the end of a function without returning its value");
}
}
