#include "kernels.hpp"

#include <cstdlib>

#include "widen/base/text.hpp"
#include "widen/simd/native.hpp"

namespace widen::tools {

std::vector<const detail::Kernels*> runnable_kernels() {
  std::vector<const detail::Kernels*> kernels{&detail::scalar_kernels(), &detail::native_kernels()};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("pclmul")) {
    return kernels;
  }
  kernels.push_back(&avx2_kernels());
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512vl")) {
    kernels.push_back(&avx512_kernels());
  }
#endif
  return kernels;
}

Result<const detail::Kernels*> chosen_kernels() {
  const char* const wanted = std::getenv("WIDEN_ISA");
  if (wanted == nullptr || *wanted == '\0') return runnable_kernels().back();
  std::vector<std::string> names;
  for (const detail::Kernels* kernels : runnable_kernels()) {
    if (kernels->name == wanted) return kernels;
    names.emplace_back(kernels->name);
  }
  return detail::usage_error(errors::invalid_option_value, "WIDEN_ISA names no instruction set that runs here",
                             "Give one of " + detail::join_text(names, ", "));
}

}  // namespace widen::tools
