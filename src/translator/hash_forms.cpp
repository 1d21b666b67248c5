// The hashes that people make keys of. They must be those of Spark to the bit, since its jobs join on them.
#include <absl/strings/escaping.h>
#include <isa-l/crc.h>
#include <openssl/evp.h>
#include <xxhash.h>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "translator/forms.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Holds an algorithm and room for its state. OpenSSL takes longer to find them than to hash a short text.
struct Digester {
  std::shared_ptr<EVP_MD> algorithm;
  std::shared_ptr<EVP_MD_CTX> state;
};

Result<Digester> digester_for(std::string_view name) {
  return Digester{{EVP_MD_fetch(nullptr, std::string(name).c_str(), nullptr), EVP_MD_free},
                  {EVP_MD_CTX_new(), EVP_MD_CTX_free}};
}

Outcome digest_of(const Row& row) {
  const std::int64_t bits = row.integer(1);
  const std::string_view name = row.name == "md5"          ? "MD5"
                                : row.name != "sha2"       ? "SHA1"
                                : bits == 224              ? "SHA224"
                                : bits == 256 || bits == 0 ? "SHA256"
                                : bits == 384              ? "SHA384"
                                : bits == 512              ? "SHA512"
                                                           : "";
  if (name.empty()) return std::nullopt;
  WIDEN_ASSIGN(const Digester* const digester, row.remembered(name, digester_for));
  EVP_MD_CTX* const state = digester->state.get();
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (!digester->algorithm || state == nullptr || EVP_DigestInit_ex2(state, digester->algorithm.get(), nullptr) != 1 ||
      EVP_DigestUpdate(state, row.text(0).data(), row.text(0).size()) != 1 ||
      EVP_DigestFinal_ex(state, digest.data(), &size) != 1)
    return lacking(std::string(row.name) + " with this system's OpenSSL",
                   "Use sha2, or allow the algorithm in OpenSSL's configuration");
  return absl::BytesToHexString(std::string(digest.begin(), digest.begin() + size));
}

/// This is MurmurHash3 of 32 bits, but for the last bytes: Spark mixes each of them as a word of its own, with its
/// sign.
std::uint64_t murmur3(std::string_view bytes, std::uint64_t seed) {
  auto hash = static_cast<std::uint32_t>(seed);
  for (std::size_t at = 0; at < bytes.size();) {
    const bool is_word = at + 4 <= bytes.size();
    const std::uint32_t word = is_word ? load<std::uint32_t>(&bytes[at])
                                       : static_cast<std::uint32_t>(std::int32_t{static_cast<std::int8_t>(bytes[at])});
    hash = std::rotl(hash ^ std::rotl(word * 0xCC9E2D51U, 15) * 0x1B873593U, 13) * 5 + 0xE6546B64U;
    at += is_word ? 4 : 1;
  }
  hash ^= static_cast<std::uint32_t>(bytes.size());
  hash = (hash ^ hash >> 16U) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13U) * 0xC2B2AE35U;
  return hash ^ hash >> 16U;
}

std::uint64_t xxhash64(std::string_view bytes, std::uint64_t seed) { return XXH64(bytes.data(), bytes.size(), seed); }

/// Gives the bytes of a scalar as Java has them in memory.
std::string hashed_bytes(const Value& value, Scalar type) {
  const auto bytes_of = [](auto number) {
    return std::string(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
  };
  if (type == string || type == binary) return value.text();
  if (is_floating(type)) {
    // There is one NaN and one zero.
    const double real = std::isnan(value.real()) ? std::abs(std::nan("")) : value.real() + 0.0;
    return type == float32 ? bytes_of(static_cast<float>(real)) : bytes_of(real);
  }
  if (type.id == TypeId::decimal && type.precision > 18) {
    // A BigInteger has its highest byte first, and no more bytes than its sign needs.
    std::string bytes;
    Int128 rest = value.units();
    do {
      bytes.insert(0, 1, static_cast<char>(rest));
      rest >>= 8;
    } while (rest != (static_cast<std::int8_t>(bytes[0]) < 0 ? -1 : 0));
    return bytes;
  }
  const bool is_short =
      widens_to(type, int32) || type == boolean || type == date || (is_interval(type) && counts_months(type));
  return is_short ? bytes_of(static_cast<std::int32_t>(value.integer())) : bytes_of(value.integer());
}

/// Each hash is the seed of the next, and a null leaves it as it is.
std::uint64_t hash_of(const Value& value, const Type& type, bool is_wide, std::uint64_t seed) {
  if (value.is_null()) return seed;
  if (!type.is_nested()) return (is_wide ? xxhash64 : murmur3)(hashed_bytes(value, type.scalar), seed);
  for (std::size_t i = 0; i < value.items().size(); ++i)
    seed = hash_of(value.items()[i], type.fields[type.id() == TypeId::array ? 0 : i].type, is_wide, seed);
  return seed;
}

Outcome hash_of_row(const Row& row) {
  const bool is_wide = row.result == int64;
  std::uint64_t hash = 42;
  for (std::size_t i = 0; i < row.size(); ++i) hash = hash_of(row[i], row.types[i], is_wide, hash);
  return is_wide ? static_cast<std::int64_t>(hash) : static_cast<std::int32_t>(hash);
}

Term hash_arguments(Call& call) {
  for (const Term& argument : call.arguments) {
    if (!is_comparable(argument.type)) return call.mismatch();
  }
  return call.computed(hash_of_row, call.result, Nulls::are_passed);
}

}  // namespace

Forms hash_forms() {
  return {
      {"md5 sha sha1", "binary -> string", digest_of},
      {"sha2", "binary, int -> string", digest_of},
      {"crc32", "binary -> bigint",
       [](const Row& row) {
         return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(row.text(0).data()), row.text(0).size());
       }},
      {"hash", "any, any... -> int", hash_arguments},
      {"xxhash64", "any, any... -> bigint", hash_arguments},
  };
}

}}}}  // namespace widen
