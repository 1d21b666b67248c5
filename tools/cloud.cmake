# Sets widen_cloud_libraries if the libraries of all three clouds are there. They are those that Arrow was built with.
set(widen_cloud_libraries "")
find_path(WIDEN_GCS_HEADERS google/cloud/storage/client.h)
foreach(name aws-cpp-sdk-s3 aws-cpp-sdk-sqs aws-cpp-sdk-core aws-crt-cpp aws-c-common azure-storage-blobs azure-storage-common
             azure-identity azure-core google_cloud_cpp_storage google_cloud_cpp_common)
  find_library(WIDEN_LIBRARY_${name} ${name})
  list(APPEND widen_cloud_libraries ${WIDEN_LIBRARY_${name}})
endforeach()
if(NOT WIDEN_GCS_HEADERS OR widen_cloud_libraries MATCHES NOTFOUND)
  set(widen_cloud_libraries "")
endif()
