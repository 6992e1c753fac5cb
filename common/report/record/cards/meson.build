configure_file(
  input: 'cards.hpp.in',
  output: 'cards.hpp',
  configuration: {'h100': fs.read('h100.json'), 'h200': fs.read('h200.json')},
)
