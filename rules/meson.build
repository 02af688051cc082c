# The registry. Each folder lists its rules, and each name has a file there and a page under docs/rules.
rule_pages = []
foreach folder : ['plan', 'runtime', 'application']
  subdir(folder)
  foreach name : rule_names
    core_sources += files(folder / name.underscorify() + '.c')
    rule_pages += files('..' / 'docs' / 'rules' / name + '.md')
  endforeach
endforeach
add_project_arguments('-DPL_RULE_SET_WORDS=@0@'.format((rule_pages.length() + 63) / 64), language: 'c')

core_sources += custom_target(
  input: rule_pages,
  output: 'registry.c',
  command: [python, files('make_registry.py'), '@OUTPUT@', '@INPUT@'],
)
