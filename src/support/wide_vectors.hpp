#pragma once

namespace sandreel {

#ifdef __x86_64__
template <typename Work>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] void compiled_for_avx2(const Work& work) {
  work();
}
#endif

/// Does `work`, which is compiled a second time, with all that it calls, for processors that have AVX2. It is
/// for plain loops: Highway's kernels pick their own instructions. The end of a vectorised loop may be
/// rounded otherwise than its middle, so the loops' bounds must not depend on the threads.
template <typename Work>
void with_wide_vectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    return compiled_for_avx2(work);
#endif
  work();
}

}  // namespace sandreel
