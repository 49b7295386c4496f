      flag_group {
        expand_if_all_available: 'libraries_to_link'
        iterate_over: 'libraries_to_link'
        flag_group {
          expand_if_equal { variable: 'libraries_to_link.type' value: 'object_file_group' }
          iterate_over: 'libraries_to_link.object_files'
          flag: '%{libraries_to_link.object_files}'
        }
        flag_group {
          expand_if_equal { variable: 'libraries_to_link.type' value: 'object_file' }
          flag: '%{libraries_to_link.name}'
        }
        flag_group {
          expand_if_equal { variable: 'libraries_to_link.type' value: 'interface_library' }
          flag: '%{libraries_to_link.name}'
        }
        flag_group {
          expand_if_equal { variable: 'libraries_to_link.type' value: 'static_library' }
          flag_group { expand_if_false: 'libraries_to_link.is_whole_archive' flag: '%{libraries_to_link.name}' }
          flag_group { expand_if_true: 'libraries_to_link.is_whole_archive' flag: '{{whole}}%{libraries_to_link.name}' }
        }
      }
