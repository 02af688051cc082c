# CC=clang meson setup build-fuzz -Dfuzz=true -Db_sanitize=address,undefined -Db_lundef=false
fuzz_targets = [
  'input',
  'plan',
  'diff',
  'expr',
  'eventlog',
  'task_end',
  'secrets',
  'load',
]

foreach name : fuzz_targets
  executable('fuzz_' + name, 'fuzz_' + name + '.c', dependencies: [report, log_loader], link_args: '-fsanitize=fuzzer')
endforeach
executable('fuzz_lsp', 'fuzz_lsp.c', dependencies: lsp, link_args: '-fsanitize=fuzzer')
executable('fuzz_mcp', 'fuzz_mcp.c', dependencies: [mcp, history], link_args: '-fsanitize=fuzzer')
