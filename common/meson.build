common_dep = declare_dependency(include_directories: '.')

# Each part may use those before it.
parts = ['setup', 'base', 'formats', 'report', 'simulator', 'harness', 'mex', 'pytorch', 'toolchain', 'book', 'judge', 'grader', 'authoring', 'cli']
foreach part : parts
  subdir(part)
endforeach
