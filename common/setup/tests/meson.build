foreach topic, suite : {'toolkit': 'unit', 'install': 'slow', 'build': 'slow', 'prefix': 'slow'}
  test('setup/' + topic, bash, args: files(topic + '_test.sh'), suite: suite, timeout: 300)
endforeach
test('setup/update', bash, args: files('update_test.sh'), protocol: 'tap', suite: 'unit')
