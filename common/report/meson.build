subdir('record/cards')

# What a running answer needs to send findings. It goes into the simulator and the harness.
channel_lib = static_library(
  'channel',
  files('record/card_constants.cpp', 'record/channel.cpp', 'record/diagram.cpp', 'record/profile.cpp', 'record/trace.cpp'),
  dependencies: [common_dep, json_dep],
  pic: true,
  gnu_symbol_visibility: 'inlineshidden',
)
channel_dep = declare_dependency(link_with: channel_lib, dependencies: common_dep)

subdir('html')
report_sources = files(
  'record/bench_run.cpp',
  'record/card.cpp',
  'record/quantities.cpp',
  'record/result.cpp',
  'record/stored.cpp',
  'document/bench_table.cpp',
  'document/document.cpp',
  'document/drawing.cpp',
  'document/mistakes.cpp',
  'document/profile.cpp',
  'document/stepping.cpp',
  'document/timeline.cpp',
  'document/timings.cpp',
  'document/verdict.cpp',
  'terminal/console.cpp',
  'terminal/terminal.cpp',
  'html/costs.cpp',
  'html/grid.cpp',
  'html/html.cpp',
  'html/markup.cpp',
  'html/roofline.cpp',
  'html/run_page.cpp',
  'html/stepper.cpp',
  'html/streams.cpp',
  'html/threads.cpp',
  'html/touch_figure.cpp',
  'html/wrong_cells.cpp',
)
report_lib = static_library('report', report_sources, dependencies: [base_dep, channel_dep, json_dep])
report_dep = declare_dependency(link_with: report_lib, dependencies: [base_dep, channel_dep])
