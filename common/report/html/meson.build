configure_file(
  input: 'assets.hpp.in',
  output: 'assets.hpp',
  configuration: {'style_sheet': fs.read('run.css'), 'script': fs.read('run.js')},
)
