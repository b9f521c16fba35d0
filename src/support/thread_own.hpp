#pragma once

#include <pthread.h>

namespace sandreel {

/// The calling thread's own T, which goes when that thread ends. A `thread_local` with a destructor will not
/// do, as MinGW frees its memory first.
template <typename T>
T& thread_own() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* own) { delete static_cast<T*>(own); });
    return made;
  }();
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new T);
  return *static_cast<T*>(pthread_getspecific(key));
}

}  // namespace sandreel
