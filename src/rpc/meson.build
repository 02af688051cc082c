rpc_library = static_library('planlint-rpc', 'rpc.c', dependencies: [core, jansson])
rpc = declare_dependency(link_with: rpc_library, dependencies: [core, jansson])
