// The stages that are measured. Each runs once per call, and passes only its own work through `widen_bench_timed`.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

/// It has a plain name and is never inlined, so that callgrind can count the instructions inside it.
#include "widen/options.hpp"
#include "widen/types.hpp"

extern "C" void widen_bench_timed(const std::function<void()>& work);

namespace widen::bench {

using namespace detail;

struct Input {
  std::string_view text;
  Options options;
  Schema schema{};
  bool is_checked = false;  ///< The digest then covers every value, which takes far longer than the stage.
};

/// Equal for equal results.
using Digest = std::string;
using Stage = Result<Digest> (*)(const Input&);

Result<Schema> schema_of(const Input& input);

Result<Digest> tokenize_stage(const Input& input);
Result<Digest> classify_stage(const Input& input);
/// `profile<F>`, which keeps all the evidence.
Result<Digest> profile_stage(const Input& input);
/// Merges the profiles of the input's windows, as threads do with their splits.
Result<Digest> merge_stage(const Input& input);
Result<Digest> convert_stage(const Input& input);
/// `convert<F>`, which gives one batch.
Result<Digest> whole_stage(const Input& input);
/// `cast` of that batch to wider types.
Result<Digest> cast_stage(const Input& input);
/// Both passes, and the inference between them.
Result<Digest> end_to_end_stage(const Input& input);

}  // namespace widen::bench
