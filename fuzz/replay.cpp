// Stands in for libFuzzer: gives a target each file in the folders that are named. So any compiler can run the seeds.
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): a missing folder should end the test.
  std::size_t seeds = 0;
  for (const char* folder : std::span(words, static_cast<std::size_t>(count)).subspan(1)) {
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
      std::cout << entry.path().string() << std::endl;
      std::ifstream file(entry.path(), std::ios::binary);
      if (!file) return 1;
      const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
      LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
      ++seeds;
    }
  }
  return seeds == 0 ? 1 : 0;
}
