benchmark('route', executable('route-bench', 'route.c', dependencies: core_dep), timeout: 120)
