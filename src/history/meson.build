history_library = static_library(
  'planlint-history',
  'address.c',
  'applications.c',
  'history.c',
  'request.c',
  dependencies: [log_loader, jansson],
)
history = declare_dependency(link_with: history_library, dependencies: [log_loader, jansson])
