// The sink that makes a Profile.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/infer/profile.hpp"
#include "widen/parse/tokenizer.hpp"
#include "widen/types/type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What a profile must be good for. With less depth it passes over the values that cannot matter, and is made sooner.
/// Profiles of any depth merge, and give the same types under the options that they were made with.
enum class ProfileDepth : std::uint8_t {
  types,       ///< `infer` and `evolve`.
  advice,      ///< Also the counts of nulls, and `advise`. Under `sniff` no profile has less.
  everything,  ///< Also its reasons, and other options than those that it was made with.
};

struct ProfileScope {
  ProfileDepth depth = ProfileDepth::everything;
  /// If set, the profile is good only for evolving this schema, which must outlive the profiler.
  const Schema* known = nullptr;
};

class Profiler;

namespace detail {

class TreeProfiler;

/// The batches from now on are of another input, of a later `order`. That is quicker than merging their profiles.
WIDEN_API void go_on_with(Profiler& profiler, Source source);

/// The evidence of one row that has only the source's key=value folders.
WIDEN_API Profile profile_of_partitions(const Source& source, const Options& options);

}  // namespace detail

/// A Sink that profiles one input, whose batches come in order.
class Profiler {
 public:
  explicit Profiler(const Options& options, Source source = {}, ProfileScope scope = {});
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  Status consume(const Batch& batch);

  /// Ends the work.
  Profile take();

 private:
  friend void detail::go_on_with(Profiler& profiler, Source source);

  std::unique_ptr<detail::TreeProfiler> tree_;
};

/// The evidence in a whole input.
template <Format F>
Result<Profile> profile(std::string_view bytes, const Options& options = Options::automatic(), Source source = {},
                        ProfileScope scope = {}) {
  const std::string name = source.name;
  Profiler profiler(options, std::move(source), scope);
  WIDEN_TRY(detail::in_file(name, tokenize<F>(bytes, options, profiler)));
  return profiler.take();
}

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/infer/tree_profiler.hpp"
#endif
