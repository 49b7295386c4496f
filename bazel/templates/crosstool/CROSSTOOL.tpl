# Written by `vcwrap init`: the toolchain of config.bzl, for Bazel before 0.24.
major_version: 'local'
minor_version: ''
default_target_cpu: '{{cpu}}'

toolchain {
  toolchain_identifier: '{{name}}'
  host_system_name: 'local'
  target_system_name: 'windows'
  target_cpu: '{{cpu}}'
  target_libc: 'msvcrt'
  compiler: '{{compiler_name}}'
  abi_version: 'local'
  abi_libc_version: 'local'
  supports_interface_shared_objects: true
  needsPic: false

  tool_path { name: 'ar' path: 'bin/lib{{suffix}}' }
  tool_path { name: 'cpp' path: 'bin/cl{{suffix}}' }
  tool_path { name: 'gcc' path: 'bin/cl{{suffix}}' }
  tool_path { name: 'ld' path: 'bin/link{{suffix}}' }
  tool_path { name: 'ml' path: 'bin/{{assembler}}{{suffix}}' }
  tool_path { name: 'dwp' path: 'bin/unavailable{{suffix}}' }
  tool_path { name: 'gcov' path: 'bin/unavailable{{suffix}}' }
  tool_path { name: 'nm' path: 'bin/unavailable{{suffix}}' }
  tool_path { name: 'objcopy' path: 'bin/unavailable{{suffix}}' }
  tool_path { name: 'objdump' path: 'bin/unavailable{{suffix}}' }
  tool_path { name: 'strip' path: 'bin/unavailable{{suffix}}' }

  action_config { config_name: 'c-compile' action_name: 'c-compile' enabled: true tool { tool_path: 'bin/cl{{suffix}}' } }
  action_config { config_name: 'c++-compile' action_name: 'c++-compile' enabled: true tool { tool_path: 'bin/cl{{suffix}}' } }
  action_config { config_name: 'linkstamp-compile' action_name: 'linkstamp-compile' enabled: true tool { tool_path: 'bin/cl{{suffix}}' } }
  action_config { config_name: 'assemble' action_name: 'assemble' enabled: true tool { tool_path: 'bin/{{assembler}}{{suffix}}' } }
  action_config { config_name: 'preprocess-assemble' action_name: 'preprocess-assemble' enabled: true tool { tool_path: 'bin/{{assembler}}{{suffix}}' } }
  action_config { config_name: 'c++-link-executable' action_name: 'c++-link-executable' enabled: true tool { tool_path: 'bin/link{{suffix}}' } }
  action_config { config_name: 'c++-link-dynamic-library' action_name: 'c++-link-dynamic-library' enabled: true tool { tool_path: 'bin/link{{suffix}}' } }
  action_config { config_name: 'c++-link-nodeps-dynamic-library' action_name: 'c++-link-nodeps-dynamic-library' enabled: true tool { tool_path: 'bin/link{{suffix}}' } }
  action_config { config_name: 'c++-link-static-library' action_name: 'c++-link-static-library' enabled: true tool { tool_path: 'bin/lib{{suffix}}' } }

  artifact_name_pattern { category_name: 'alwayslink_static_library' prefix: '{{archive_prefix}}' extension: '{{whole_suffix}}' }
  artifact_name_pattern { category_name: 'dynamic_library' prefix: '' extension: '.dll' }
  artifact_name_pattern { category_name: 'executable' prefix: '' extension: '.exe' }
  artifact_name_pattern { category_name: 'interface_library' prefix: '' extension: '.if.lib' }
  artifact_name_pattern { category_name: 'object_file' prefix: '' extension: '.obj' }
  artifact_name_pattern { category_name: 'static_library' prefix: '{{archive_prefix}}' extension: '{{archive_suffix}}' }

  feature {
    name: 'vcwrap_environment'
    enabled: true
    env_set {
      action: ['c-compile', 'c++-compile', 'linkstamp-compile', 'assemble', 'preprocess-assemble', 'c++-link-executable', 'c++-link-dynamic-library', 'c++-link-nodeps-dynamic-library', 'c++-link-static-library']
      env_entry { key: 'VCWRAP_DECLARED' value: '1' }
    }
  }
  feature: {{features}}
}
