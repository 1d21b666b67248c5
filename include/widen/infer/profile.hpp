// The evidence about a body of data. It merges in any order, and a type is chosen from it only at the end.
#pragma once

#include <cstdint>
#include <memory>

#include "widen/base/options.hpp"
#include "widen/base/result.hpp"
#include "widen/base/source.hpp"
#include "widen/parse/clues.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

class Profile;

namespace detail {

struct ProfileData;
WIDEN_API ProfileData& data_of(Profile& profile);
WIDEN_API const ProfileData& data_of(const Profile& profile);

}  // namespace detail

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
  const PassedOver& passed_over() const;

  /// Associative and commutative, so chunks, threads, files and machines combine in any order.
  void merge(const Profile& other);

  bool operator==(const Profile& other) const;

 private:
  friend detail::ProfileData& detail::data_of(Profile& profile);
  friend const detail::ProfileData& detail::data_of(const Profile& profile);

  std::unique_ptr<detail::ProfileData> data_;  ///< Null while it is empty.
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/infer/profile_impl.hpp"
#endif
