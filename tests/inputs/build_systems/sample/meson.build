project('sample', 'c', 'cpp')

cc = meson.get_compiler('c')
is_msvc = cc.get_argument_syntax() == 'msvc'
configure_file(output: 'answers.json', output_format: 'json', configuration: {
  'compiler': cc.get_id() + ' ' + cc.get_linker_id(),
  'long': cc.run(files('long_size.c')).returncode(),
  'own_flag': cc.has_argument(is_msvc ? '/W4' : '-Wextra'),
  'foreign_flag': cc.has_argument(is_msvc ? '-fvisibility=hidden' : '/W4'),
  'unknown_warning': cc.has_argument('-Wno-such-warning'),
  'unknown_flag': cc.has_argument('-fno-such-flag'),
  'own_function': cc.has_function('strcspn'),
  'foreign_function': cc.has_function('fork'),
  'foreign_header': cc.has_header('sys/epoll.h'),
  'own_library': cc.find_library('ws2_32', required: false).found(),
  'foreign_library': cc.find_library('resolv', required: false).found(),
  'own_link_flag': cc.has_link_argument(is_msvc ? '/OPT:REF' : '-Wl,--gc-sections'),
  'foreign_link_flag': cc.has_link_argument('-Wl,-z,relro'),
})

subdir('elsewhere')
words = static_library('words', 'words.cpp')
resources = import('windows').compile_resources('app.rc')
test('app', executable('app', 'app.cpp', resources, link_with: [counter, words]))
