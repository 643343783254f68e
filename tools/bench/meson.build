benchmark('route', executable('route-bench', 'route.c', dependencies: core_dep), timeout: 120)
benchmark('report', executable('report-bench', 'report.c', dependencies: core_dep), args: cli,
  timeout: 600)
benchmark('kernel', executable('kernel-bench', 'kernel.c', dependencies: [libraries, kernel_dep]))
