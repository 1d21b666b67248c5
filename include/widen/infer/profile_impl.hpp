// The definitions of profile.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "widen/infer/profile.hpp"
#include "widen/infer/profile_data.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

WIDEN_API detail::ProfileData& detail::data_of(Profile& profile) {
  if (!profile.data_) profile.data_ = std::make_unique<ProfileData>();
  return *profile.data_;
}

WIDEN_API const detail::ProfileData& detail::data_of(const Profile& profile) {
  static const ProfileData empty;
  return profile.data_ ? *profile.data_ : empty;
}

WIDEN_API Profile::Profile() noexcept = default;
WIDEN_API Profile::Profile(const Profile& other)
    : data_(std::make_unique<detail::ProfileData>(detail::data_of(other))) {}
WIDEN_API Profile::Profile(Profile&& other) noexcept = default;
WIDEN_API Profile& Profile::operator=(const Profile& other) { return *this = Profile(other); }
WIDEN_API Profile& Profile::operator=(Profile&& other) noexcept = default;
WIDEN_API Profile::~Profile() = default;

WIDEN_API std::uint64_t Profile::rows() const { return detail::data_of(*this).root.cells; }
WIDEN_API std::uint64_t Profile::malformed() const { return detail::data_of(*this).malformed; }

WIDEN_API const PassedOver& Profile::passed_over() const { return detail::data_of(*this).passed_over; }

WIDEN_API void Profile::merge(const Profile& other) {
  if (&other == this) return merge(Profile(other));
  detail::ProfileData& own = detail::data_of(*this);
  const detail::ProfileData& more = detail::data_of(other);
  own.malformed += more.malformed;
  own.layout.merge(more.layout);
  own.last_row = std::max(own.last_row, more.last_row);
  for (const auto& [what, count] : more.passed_over) detail::add_passed_over(own.passed_over, what, count);
  own.most_members = std::min(own.most_members, more.most_members);
  own.root.merge(more.root, own.most_members);
}

WIDEN_API bool Profile::operator==(const Profile& other) const {
  return detail::data_of(*this) == detail::data_of(other);
}

}}  // namespace widen
