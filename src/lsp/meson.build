lsp_library = static_library(
  'planlint-lsp',
  'definition.c',
  'diagnostics.c',
  'files.c',
  'hover.c',
  'markup.c',
  'methods.c',
  'outline.c',
  'position.c',
  'protocol.c',
  'reader.c',
  'send.c',
  'server.c',
  'view.c',
  dependencies: [report, rpc],
)
lsp = declare_dependency(link_with: lsp_library, dependencies: [report, rpc])
