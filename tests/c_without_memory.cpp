// No exception leaves the C library. Each allocation of a whole session fails in turn, and so do all after it.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

#include "widen/widen.h"

namespace {

long allocations_left = -1;

enum class Outcome { done, out_of_memory, wrong };

Outcome outcome_of(widen_error* error) {
  if (error == nullptr) return Outcome::done;
  const bool is_of_memory = std::strcmp(error->error_class, "OUT_OF_MEMORY") == 0;
  if (!is_of_memory) std::puts(error->text);
  widen_error_free(error);
  return is_of_memory ? Outcome::out_of_memory : Outcome::wrong;
}

Outcome drain(ArrowArrayStream& stream) {
  ArrowSchema schema{};
  ArrowArray batch{};
  int code = stream.get_schema(&stream, &schema);
  if (code == 0) schema.release(&schema);
  int64_t rows = 0;
  while (code == 0 && (code = stream.get_next(&stream, &batch)) == 0 && batch.release != nullptr) {
    rows += batch.length;
    batch.release(&batch);
  }
  const bool is_told = code != 0 && std::strstr(stream.get_last_error(&stream), "OUT_OF_MEMORY") != nullptr;
  stream.release(&stream);
  return is_told ? Outcome::out_of_memory : code == 0 && rows > 0 ? Outcome::done : Outcome::wrong;
}

Outcome session(const char* path) {
  const widen_option one_thread{"threads", "1"};
  const char* const bytes = "id;price\n1;1.250,50\n2;x\n";
  widen_feed* feed = nullptr;
  ArrowArrayStream stream{};
  Outcome outcome = outcome_of(widen_feed_open(&one_thread, 1, nullptr, &feed));
  if (outcome == Outcome::done)
    outcome = outcome_of(widen_feed_read_bytes(feed, "a.csv", bytes, std::strlen(bytes), &stream));
  if (outcome == Outcome::done) outcome = drain(stream);
  if (outcome == Outcome::done) outcome = outcome_of(widen_feed_read_paths(feed, &path, 1, &stream));
  if (outcome == Outcome::done) outcome = drain(stream);
  widen_feed_free(feed);
  return outcome;
}

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (allocations_left == 0) return nullptr;
  if (allocations_left > 0) --allocations_left;
  return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
  void* const bytes = operator new(size, std::nothrow);
  return bytes != nullptr ? bytes : throw std::bad_alloc();
}

// They are not inlined, since GCC would then see `free` beside `new`, and warn.
[[gnu::noinline]] void operator delete(void* bytes) noexcept { std::free(bytes); }
[[gnu::noinline]] void operator delete(void* bytes, std::size_t /*size*/) noexcept { std::free(bytes); }

int main(int count, char** words) {
  Outcome outcome = Outcome::out_of_memory;
  long allowed = 0;
  for (; count == 2 && outcome == Outcome::out_of_memory; ++allowed) {
    allocations_left = allowed;
    outcome = session(words[1]);
  }
  allocations_left = -1;
  std::printf("%ld sessions\n", allowed);
  return outcome == Outcome::done && allowed > 100 ? 0 : 1;
}
