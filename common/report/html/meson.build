configure_file(
  input: 'assets.hpp.in',
  output: 'assets.hpp',
  configuration: {
    'style_sheet': fs.read('run.css'),
    'script': fs.read('run.js'),
    'stepper_style_sheet': fs.read('stepper.css'),
    'stepper_script': fs.read('replay.js') + fs.read('stepper.js'),
  },
)
