// Lets a profiler and a converter share one run of a lane, so that a value which both need is read once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "widen/detail/values/lane_choice.hpp"
#include "widen/detail/values/long_number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds what a lane has made of one strip. A cell that it has rejected has no value here.
struct StripReading {
  Lane lane = Lane::none;
  StripVerdict verdict;
  const Classifier* classifier = nullptr;
  Kinds kinds = 0;                       ///< The lane for dates and times has passed these.
  const NumberScreen* screen = nullptr;  ///< The lane for numbers has used this.
  bool has_short_numbers = false;        ///< Without this only the long numbers were read.
  std::uint64_t truths = 0;
  StripNumbers numbers{};  ///< Dates and times stand in its digits.
  LongReading long_numbers{};
};

/// Stands for the profiler of one column. A converter hands it each strip, and may use what it reads there.
class StripObserver {
 public:
  virtual void observe_strip(const Batch& batch, const Column& column, std::size_t first, std::size_t size,
                             StripReading& reading) = 0;

  /// Takes a strip that has only scalars, if it needs to know no more than which of them are empty.
  virtual bool count_scalars(const Batch& batch, std::size_t size, std::uint64_t empty) = 0;

 protected:
  ~StripObserver() = default;
};

}}}  // namespace widen
