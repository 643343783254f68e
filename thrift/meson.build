thrift_dep = declare_dependency()
