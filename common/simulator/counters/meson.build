counters_sources = files('counters.cpp', 'touch_maps.cpp', 'values.cpp')
