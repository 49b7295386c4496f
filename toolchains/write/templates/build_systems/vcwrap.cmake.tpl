# Written by `vcwrap init`; do not edit it. Use it as: cmake -G Ninja -B build --toolchain THIS_FILE

# A copy of the whole wrapper directory has wrappers of its own. A copy of this file alone follows the original.
if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/vcwrap.local" AND NOT CMAKE_CURRENT_LIST_FILE STREQUAL {{original}})
  include({{original}})
  return()
endif()

# On Windows too, since only a cross build runs try_run() through the emulator, which supplies the runtime's DLLs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_VERSION 10.0)
set(CMAKE_SYSTEM_PROCESSOR {{processor}})

{{tools}}

# CMake identifies and probes a compiler only once, and the wrappers' paths outlast a change of tools.
if(DEFINED CACHE{VCWRAP_ID} AND NOT "id $CACHE{VCWRAP_ID}" STREQUAL "id {{id}}")
  message(FATAL_ERROR "The toolchain has changed since this build was configured; configure it again with --fresh")
endif()
set(VCWRAP_ID {{id}} CACHE INTERNAL "The toolchain that this build was configured with")

# The headers of a resource script are dependencies too.
set(CMAKE_NINJA_CMCLDEPS_RC 0)
set(CMAKE_RC_DEPENDS_USE_COMPILER TRUE)
if(CMAKE_RC_COMPILER MATCHES "/windres[^/]*$")
  set(CMAKE_RC_DEPFILE_FORMAT gcc)
  set(CMAKE_DEPFILE_FLAGS_RC
    "--preprocessor-arg -MD --preprocessor-arg -MT --preprocessor-arg <DEP_TARGET> --preprocessor-arg -MF --preprocessor-arg <DEP_FILE>")
else()
  set(CMAKE_RC_DEPFILE_FORMAT msvc)
  set(CMAKE_DEPFILE_FLAGS_RC /showIncludes)
  set(CMAKE_RC_CL_SHOWINCLUDES_PREFIX "Note: including file: ")
endif()

# An older CMake has mt embed each manifest, which LLVM's cannot do, unless it sees an incremental link.
if(CMAKE_VERSION VERSION_LESS 3.27 AND CMAKE_LINKER MATCHES "/lld-link[^/]*$")
  add_link_options("$<HOST_LINK:SHELL:/INCREMENTAL /INCREMENTAL:NO>")
endif()

# The find commands see the toolchain's own headers, libraries and tools.
list(APPEND CMAKE_PROGRAM_PATH "${CMAKE_CURRENT_LIST_DIR}/{{folder}}")
set(_vcwrap_headers{{include}})
list(APPEND CMAKE_SYSTEM_INCLUDE_PATH ${_vcwrap_headers})
set(_vcwrap_libraries{{library}})
list(APPEND CMAKE_SYSTEM_LIBRARY_PATH ${_vcwrap_libraries})

# The SDK has names such as WS2_32.Lib and WinSock2.h, which they do not match on this host.
function(_vcwrap_link_in_lower_case links)
  file(MAKE_DIRECTORY "${links}")
  foreach(folder IN LISTS _vcwrap_libraries _vcwrap_headers)
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${folder}")
    file(GLOB names RELATIVE "${folder}" "${pattern}/*.[Ll][Ii][Bb]" "${pattern}/*.[Hh]")
    foreach(name IN LISTS names)
      string(TOLOWER "${name}" lower)
      if(NOT EXISTS "${folder}/${lower}")
        file(CREATE_LINK "${folder}/${name}" "${links}/${lower}" SYMBOLIC)
      endif()
    endforeach()
  endforeach()
endfunction()

# Linux's own headers and libraries are of no use to a Windows program. CMake would look beside each folder on PATH too.
function(_vcwrap_ignore_host_prefixes)
  file(TO_CMAKE_PATH "$ENV{PATH}" folders)
  file(TO_CMAKE_PATH "$ENV{CMAKE_PREFIX_PATH}" wanted)
  list(FILTER folders INCLUDE REGEX "./s?bin$")
  list(TRANSFORM folders REPLACE "/s?bin$" "")
  get_filename_component(own "${CMAKE_ROOT}/../.." ABSOLUTE)
  list(APPEND folders / /usr /usr/local /opt /opt/local "${own}")
  list(REMOVE_ITEM folders "" ${wanted} ${CMAKE_PREFIX_PATH})
  set(CMAKE_SYSTEM_IGNORE_PREFIX_PATH ${CMAKE_SYSTEM_IGNORE_PREFIX_PATH} ${folders} PARENT_SCOPE)
  set(CMAKE_SYSTEM_IGNORE_PATH ${CMAKE_SYSTEM_IGNORE_PATH} /usr/include /usr/local/include /usr/lib /usr/local/lib
    PARENT_SCOPE)
endfunction()

get_property(_vcwrap_is_probe GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT CMAKE_HOST_WIN32 AND NOT _vcwrap_is_probe)
  set(_vcwrap_links "${CMAKE_BINARY_DIR}/CMakeFiles/vcwrap")
  if(NOT EXISTS "${_vcwrap_links}")
    _vcwrap_link_in_lower_case("${_vcwrap_links}")
  endif()
  list(APPEND CMAKE_SYSTEM_INCLUDE_PATH "${_vcwrap_links}")
  list(APPEND CMAKE_SYSTEM_LIBRARY_PATH "${_vcwrap_links}")
  _vcwrap_ignore_host_prefixes()
  if(NOT DEFINED ENV{PKG_CONFIG_LIBDIR})
    set(ENV{PKG_CONFIG_LIBDIR} "${_vcwrap_links}")
  endif()
endif()
