foreach name : ['operators', 'gpt2']
  test('pytorch/' + name, bash, args: [files(name + '_test.sh'), warpbook], protocol: 'tap', suite: 'slow', timeout: 900)
endforeach
