// The definitions of profile.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/profile.hpp"

#include "widen/detail/infer/profile_codec.hpp"
#include "widen/detail/infer/tree_profiler.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API ProfileData& data_of(Profile& profile) {
  if (!profile.data_) profile.data_ = std::make_unique<ProfileData>();
  return *profile.data_;
}

WIDEN_API const ProfileData& data_of(const Profile& profile) {
  static const ProfileData empty;
  return profile.data_ ? *profile.data_ : empty;
}

WIDEN_API Profile profile_of_partitions(const Source& source, const Options& options) {
  TreeProfiler profiler(options, source, {});
  profiler.add_rows(1);
  return profiler.take();
}

WIDEN_API void go_on_with(Profiler& profiler, Source source) { profiler.tree_->go_on_with(std::move(source)); }

WIDEN_API void share_lanes(Profiler& profiler, const Batch& batch) { profiler.tree_->share_lanes(batch); }

WIDEN_API const Profile& profile_so_far(const Profiler& profiler) { return profiler.tree_->so_far(); }

}  // namespace detail

WIDEN_API std::string serialize(const Profile& profile) {
  detail::ProfileWriter writer;
  writer.number(detail::profile_format);
  writer.number(detail::data_of(profile).malformed);
  writer.number(detail::data_of(profile).most_members);
  detail::code_layout(writer, detail::data_of(profile));
  writer.tree(detail::data_of(profile).root);
  return std::move(writer.bytes);
}

WIDEN_API Result<Profile> parse_profile(std::string_view bytes) {
  detail::ProfileReader reader{bytes, bytes.starts_with(detail::profile_magic)};
  reader.rest.remove_prefix(reader.intact ? detail::profile_magic.size() : 0);
  std::uint64_t format = 0;
  reader.number(format);
  reader.format = format;
  if (format > detail::profile_format) {
    return detail::input_error(errors::unsupported_format_version, "The profile has format " + std::to_string(format),
                               "Open it with a later release of widen");
  }
  Profile profile;
  reader.number(detail::data_of(profile).malformed);
  reader.number(detail::data_of(profile).most_members);
  if (format > 1) detail::code_layout(reader, detail::data_of(profile));
  reader.tree(detail::data_of(profile).root, 0);
  if (!reader.intact || format == 0 || !reader.rest.empty()) {
    return detail::input_error(errors::invalid_profile, "The bytes are not a whole profile", "Profile the data again");
  }
  return profile;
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

WIDEN_API const detail::PassedOver& Profile::passed_over() const { return detail::data_of(*this).passed_over; }

WIDEN_API void Profile::merge(const Profile& other) {
  if (&other == this) return merge(Profile(other));
  detail::ProfileData& own = detail::data_of(*this);
  const detail::ProfileData& more = detail::data_of(other);
  own.malformed += more.malformed;
  own.layout.merge(more.layout);
  own.last_row = std::max(own.last_row, more.last_row);
  for (const auto& [order, file] : more.files) own.files[order].merge(file);
  for (const auto& [what, count] : more.passed_over) detail::add_passed_over(own.passed_over, what, count);
  own.most_members = std::min(own.most_members, more.most_members);
  own.root.merge(more.root, own.most_members);
}

WIDEN_API bool Profile::operator==(const Profile& other) const {
  return detail::data_of(*this) == detail::data_of(other);
}

WIDEN_API Profiler::Profiler(const Options& options, Source source, ProfileScope scope)
    : tree_(std::make_unique<detail::TreeProfiler>(options, std::move(source), scope)) {}
WIDEN_API Profiler::~Profiler() = default;
WIDEN_API Status Profiler::consume(const Batch& batch) { return tree_->consume(batch); }
WIDEN_API Profile Profiler::take() { return tree_->take(); }

}}  // namespace widen
