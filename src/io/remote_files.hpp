// Brings the files of an object store within reach of the readers: as local copies, or block by block.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

#include "io/input_file.hpp"
#include "io/out_of_memory.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t requests_at_once = 8;

/// Calls `work` for 0 to `count` - 1, several at once, since each mostly waits for a store. Gives the first failure.
template <class Work>
Status for_each_request(std::size_t count, Work work, std::size_t most_at_once = requests_at_once) {
  std::vector<Status> outcomes(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = 0; (i = next++) < count;) {
      outcomes[i] = unless_out_of_memory([&]() -> Status { return work(i); });
      if (!outcomes[i]) next = count;
    }
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min(count, most_at_once)) helpers.emplace_back(take_turns);
  take_turns();
  for (std::thread& helper : helpers) helper.join();
  for (const Status& outcome : outcomes) WIDEN_TRY(outcome);
  return {};
}

/// A small file is copied, so that one request serves all passes. So is one of a format whose library wants a path.
/// Each range is checked as it is read, so the files need no look at their source afterwards.
Status fetch_inputs(InputFiles& inputs, unsigned threads, const std::atomic<bool>* stop);

/// Gives a copy of the file from which a few parts can be read, without fetching all of it.
Result<InputFile> readable_in_place(InputFile file, const Libraries& libraries);

}}}  // namespace widen
