// The evidence about some data. It merges in any order, and a type is chosen from it only at the end.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/parse/tokenizer.hpp"
#include "widen/source.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

class Profile;

namespace detail {

struct ProfileData;
WIDEN_API ProfileData& data_of(Profile& profile);
WIDEN_API const ProfileData& data_of(const Profile& profile);

}  // namespace detail

/// Holds what the values of each path have shown, and where. `infer` and `evolve` draw a schema from it.
class Profile {
 public:
  Profile() noexcept;
  Profile(const Profile& other);
  Profile(Profile&& other) noexcept;
  Profile& operator=(const Profile& other);
  Profile& operator=(Profile&& other) noexcept;
  ~Profile();

  std::uint64_t rows() const;
  std::uint64_t malformed() const;
  const detail::PassedOver& passed_over() const;

  /// Adds the evidence of another profile. The order never matters, so chunks, threads, files and machines combine
  /// freely.
  void merge(const Profile& other);

  bool operator==(const Profile& other) const;

 private:
  friend detail::ProfileData& detail::data_of(Profile& profile);
  friend const detail::ProfileData& detail::data_of(const Profile& profile);

  std::unique_ptr<detail::ProfileData> data_;  ///< It is null while it is empty.
};

/// Tells what a profile must be good for. With less depth it passes over the values that cannot matter, and is made
/// sooner. Profiles of any depth merge, and give the same types under the options that they were made with.
enum class ProfileDepth : std::uint8_t {
  types,       ///< It serves `infer` and `evolve`.
  advice,      ///< It also counts nulls, and serves `advise`. Under `sniff` no profile has less.
  everything,  ///< It also serves `explain`, and other options than those that it was made with.
};

/// Narrows what a profile is good for, so that it is made sooner.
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

/// Lets a converter's lanes serve the profiler too. Call it before the conversion of a batch, and `consume` after it.
WIDEN_API void share_lanes(Profiler& profiler, const Batch& batch);

WIDEN_API const Profile& profile_so_far(const Profiler& profiler);

/// The evidence of one row that has only the source's key=value folders.
WIDEN_API Profile profile_of_partitions(const Source& source, const Options& options);

}  // namespace detail

/// Profiles one input, whose batches come in order. It is a Sink.
class Profiler {
 public:
  explicit Profiler(const Options& options, Source source = {}, ProfileScope scope = {});
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  Status consume(const Batch& batch);

  /// Gives the profile, and ends the work.
  Profile take();

 private:
  friend void detail::go_on_with(Profiler& profiler, Source source);
  friend void detail::share_lanes(Profiler& profiler, const Batch& batch);
  friend const Profile& detail::profile_so_far(const Profiler& profiler);

  std::unique_ptr<detail::TreeProfiler> tree_;
};

/// Gathers the evidence in a whole input of the format F.
template <Format F>
Result<Profile> profile(std::string_view bytes, const Options& options = Options::automatic(), Source source = {},
                        ProfileScope scope = {}) {
  const std::string name = source.name;
  Profiler profiler(options, std::move(source), scope);
  WIDEN_TRY(detail::in_file(name, detail::tokenize<F>(bytes, options, profiler)));
  return profiler.take();
}

/// Gives the profile as bytes, for another process or machine.
WIDEN_API std::string serialize(const Profile& profile);

/// Opens what `serialize` wrote in this or any earlier release.
WIDEN_API Result<Profile> parse_profile(std::string_view bytes);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/profile-inl.hpp"
#endif
