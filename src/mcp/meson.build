mcp_library = static_library(
  'planlint-mcp',
  'answers.c',
  'page.c',
  'server.c',
  'stage.c',
  'tools.c',
  dependencies: [report, rpc, log_loader],
)
mcp = declare_dependency(link_with: mcp_library, dependencies: [report, rpc, log_loader])
