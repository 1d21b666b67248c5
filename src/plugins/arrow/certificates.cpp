// Lets the modules that talk to object stores trust this machine's certificates, wherever they were built.
#include <arrow/filesystem/filesystem.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#ifdef WIDEN_SHARES_CURL
#include <curl/curl.h>
#endif

namespace {

/// Each build of libcurl looks for certificates where the machine that built it had them. It gives null if none are
/// found here.
const char* certificates() {
  static const char* const found = []() -> const char* {
    if (const char* const given = std::getenv("SSL_CERT_FILE"); given != nullptr && *given != '\0')
      return ::strdup(given);
    for (const char* const path :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
      if (::access(path, R_OK) == 0) return path;
    }
    return nullptr;
  }();
  return found;
}

}  // namespace

#ifdef WIDEN_SHARES_CURL

// Arrow has no setting for the certificates of Azure and GCS. So these two stand between all its libraries and libcurl.
namespace {

/// The build's own file stays, if it is there and no other is asked for.
void trust_this_machine(CURL* handle) {
  char* own = nullptr;
  const bool has_own =
      curl_easy_getinfo(handle, CURLINFO_CAINFO, &own) == CURLE_OK && own != nullptr && ::access(own, R_OK) == 0;
  if (certificates() == nullptr || (has_own && std::getenv("SSL_CERT_FILE") == nullptr)) return;
  // If this fails, so does the connection, and with libcurl's own reason.
  static_cast<void>(curl_easy_setopt(handle, CURLOPT_CAINFO, certificates()));
}

}  // namespace

extern "C" __attribute__((visibility("default"))) CURL* curl_easy_init() {
  static const auto next = reinterpret_cast<decltype(&curl_easy_init)>(::dlsym(RTLD_NEXT, "curl_easy_init"));
  CURL* const handle = next();
  if (handle != nullptr) trust_this_machine(handle);
  return handle;
}

extern "C" __attribute__((visibility("default"))) void curl_easy_reset(CURL* curl) {
  static const auto next = reinterpret_cast<decltype(&curl_easy_reset)>(::dlsym(RTLD_NEXT, "curl_easy_reset"));
  next(curl);
  trust_this_machine(curl);
}

#else

// This Arrow has libcurl inside, and only S3.
[[maybe_unused]] const bool has_certificates =
    certificates() != nullptr && arrow::fs::Initialize({certificates(), ""}).ok();

#endif
