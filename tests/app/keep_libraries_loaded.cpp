#include <dlfcn.h>

// Mesa's driver is otherwise unloaded before the leak check, which then takes what its globals held for
// leaks.
extern "C" int dlclose(void* /*handle*/) noexcept {
  return 0;
}
